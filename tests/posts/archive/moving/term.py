"""A group that uses every table, with PRIVATE in all that must stay behind."""

import io
import json
import zipfile
from datetime import date, timedelta

from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.utils import timezone
from PIL import Image

from posts.actions import add_comment, publish_post
from posts.actions.files import upload_file
from posts.actions.trash import delete_writing
from posts.archive.models import BlogAuthor
from posts.archive.moving.exporting import write_export
from posts.archive.moving.importing import import_group
from posts.models import Draft
from posts.summary.actions import mark_post, publish_summary
from posts.summary.models import Part
from readinggroup.groups.earlier_addresses import remember_addresses
from readinggroup.groups.models import JoinLink, RosterChange
from readings.actions import claim_paper
from readings.suggestions.actions import suggest_paper
from tests import cast


def upload(member, name, **options):
    content = io.BytesIO(b"%PDF " + name.encode())
    if name.endswith(".png"):
        Image.new("RGB", (40, 20), "teal").save(content, "png")
    return upload_file(actor=member, file=ContentFile(content.getvalue(), name), **options)


def build_term(slug="lab"):
    group = cast.make_group(
        slug,
        macros=r"\newcommand{\loss}{\mathcal{L}}",
        chat_service="slack",
        chat_webhook="https://chat.invalid/PRIVATE",
    )
    ada = cast.make_member(group, "Ada Admin", is_admin=True)
    lee, mia = cast.make_member(group, "Lee Leader"), cast.make_member(group, "Mia Member")
    RosterChange.objects.create(group=group, member=ada, by=None, kind="made_admin")
    BlogAuthor.objects.create(group=group, name="Mia Member", member=mia)
    JoinLink.objects.create(group=group, key="PRIVATE", expires_at=timezone.now())

    reading = cast.make_reading(group, leader=lee, days=0.2, text="Start with section 2.")
    paper = reading.papers[0]
    paper.authors, paper.year = ["Zoë Ōta"], 2020
    paper.other_versions = [{"url": "", "title": "Sheep", "byline": "2019"}]
    paper.pdf.save("sheep.pdf", ContentFile(b"%PDF sheep"))
    paper.aliases.create(group=group, key="doi:10.5555/sheep")
    upload(lee, "Slides ü.pdf", reading=reading)
    mia.absences.create(first_day=date(2020, 1, 1), last_day=date(2020, 1, 9))
    reading.extensions.create(member=ada, step="commentary", due=reading.meets_at)
    terms = {"due": reading.claim_due, "is_expected": True, "is_excused_by_self": False}
    reading.settled_duties.create(member=ada, step="claim", is_excused_by_admin=True, **terms)
    suggest_paper(actor=mia, paper="Herding Goats by Gradient", reason="It is short.")
    claim = claim_paper(actor=mia, reading=reading, paper="Wool Priors", remark="A classic.")

    trashed = publish_post(
        actor=lee, kind="commentary", reading=reading, title="PRIVATE", text="PRIVATE is binned."
    )
    post = publish_post(
        actor=mia,
        kind="commentary",
        reading=reading,
        paper=claim.paper,
        text="The authors show that alpacas outnumber sheep. The loss is $\\loss(x^2)$.\n\n"
        + upload(mia, "flock.png").markdown,
    )
    post.tags.add(group.tags.create(name="Wool", slug="wool"))
    mark_post(actor=ada, post=post)
    publish_summary(actor=lee, reading=reading)
    add_comment(actor=ada, on=trashed, text="It outlives its post.")
    delete_writing(actor=lee, writing=trashed)

    binned = add_comment(actor=lee, on=post, text="PRIVATE comment.")
    add_comment(actor=ada, on=post, text="An orphaned reply.", parent=binned)
    delete_writing(actor=lee, writing=binned)
    question = add_comment(actor=ada, on=post, text="Which breed?")
    add_comment(actor=mia, on=post, text="Huacaya.", parent=question)
    add_comment(actor=mia, on=reading, text="Is there tea?")
    add_comment(actor=lee, on=reading, text="Ask @Ada.")
    gone = cast.make_post(ada, "PRIVATE, deleted.", deleted_at=timezone.now())
    publish_post(
        actor=ada,
        kind="note",
        title="Links",
        text=f"[post]({post.get_absolute_url()}) [talk]({question.get_absolute_url()}) "
        f"{settings.SITE_URL}{reading.get_absolute_url()} [gone]({gone.get_absolute_url()}) "
        f"https://elsewhere.example/g/{slug}/posts/{post.pk}/ [^1]\n\n[^1]: A footnote.",
    )

    unpublished = cast.make_post(mia, "PRIVATE and unpublished.", published_at=None)
    unpublished.tags.add(group.tags.create(name="PRIVATE", slug="private"))
    post.revisions.create(text="PRIVATE wording.", written_at=timezone.now() - timedelta(days=1))
    Draft.objects.create(author=mia, kind="note", text="PRIVATE draft.", saved_at=timezone.now())
    Part.objects.create(group=group, reading=reading, section="opening", text="PRIVATE opening.")
    upload(mia, "PRIVATE.pdf")
    remember_addresses(group, ["earlier@example.org"], member=mia)
    return group


def exported(group):
    """The zip's entries, by name."""
    file = io.BytesIO()
    write_export(group, file)
    return entries_of(file)


def entries_of(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file


def imported(entries, slug="moved"):
    return import_group(file=zipped(entries), slug=slug)


def edited(entries, path, **changes):
    """With these changes to the manifest, or to a sheet's first record."""
    content = json.loads(entries[path])
    (content[0] if isinstance(content, list) else content).update(changes)
    return entries | {path: json.dumps(content, indent=4)}


def stored_files():
    return {path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}


def whole_database():
    models = apps.get_models(include_auto_created=True)
    return "\n".join(str(row) for model in models for row in model._base_manager.values_list())
