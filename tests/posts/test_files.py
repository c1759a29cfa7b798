from datetime import timedelta
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from posts import actions
from posts.actions.files import FILE_BYTES, upload_file
from posts.models import Attachment, Post
from posts.tasks import tidy
from readinggroup.groups.models import Group
from tests import cast

from .archive.moving.term import stored_files
from .racing import at_once


def picture(name="plot.png", mode="RGB", size=(30, 10), colour=0, **options):
    data = BytesIO()
    kind = Image.registered_extensions()[name[name.rindex(".") :].lower()]
    Image.new(mode, size, colour).save(data, kind, **options)
    return SimpleUploadedFile(name, data.getvalue())


def slides(name="slides.pdf", data=b"%PDF-1.4"):
    return SimpleUploadedFile(name, data)


def stored(member, file):
    with upload_file(actor=member, file=file).file.open() as content:
        return content.read()


def opens(client, attachment):
    response = client.get(attachment.get_absolute_url())
    return response.status_code == 200 and bool(response.getvalue())


@pytest.mark.parametrize("name", ["PHOTO.JPG", "plot.png", "plot.webp", "scan.tiff"])
def test_an_image_is_turned_upright_and_loses_all_but_its_pixels(member, name):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Secret artist"
    original = picture(name, exif=exif, comment="Secret").read() + b"<script>Secret</script>"
    data = stored(member, SimpleUploadedFile(name, original))
    assert b"Secret" not in data
    assert Image.open(BytesIO(data)).size == (10, 30)


@pytest.mark.parametrize(
    ("name", "mode", "colour", "pixel"),
    [
        ("a.png", "RGBA", (9, 9, 9, 0), (9, 9, 9, 0)),
        ("a.png", "I;16", 0x8000, (128, 128, 128)),
        ("a.jpg", "CMYK", (0, 0, 0, 0), (255, 255, 255)),
    ],
)
def test_colours_survive(member, name, mode, colour, pixel):
    data = stored(member, picture(name, mode, colour=colour))
    assert Image.open(BytesIO(data)).getpixel((0, 0)) == pixel


def test_an_animation_still_moves(member):
    gif = picture("a.gif", append_images=[Image.new("RGB", (30, 10), "red")], save_all=True)
    assert Image.open(BytesIO(stored(member, gif))).n_frames == 2


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: slides("page.html"), "cannot be attached"),
        (lambda: slides("plot.svg"), "cannot be attached"),
        (lambda: slides("plot.png", b"<html>"), "cannot be read as an image"),
        (lambda: slides("plot.png", picture().read()[:45]), "cannot be read as an image"),
        (lambda: slides(data=b""), "is empty"),
        (lambda: slides(data=bytes(FILE_BYTES + 1)), "over 25 MB"),
        (lambda: picture(mode="1", size=(7000, 7000)), "too many pixels"),
    ],
)
def test_a_bad_file_is_refused_with_its_reason(member, make, reason):
    with pytest.raises(ValidationError, match=reason):
        upload_file(actor=member, file=make())


def test_a_document_is_only_ever_a_download(signed_in, member):
    attachment = upload_file(actor=member, file=slides('é"\r\n.pdf', b"<script>a</script>"))
    response = signed_in(member).get(attachment.get_absolute_url())
    assert response.getvalue() == b"<script>a</script>"
    assert response["Content-Disposition"].startswith("attachment")
    assert response["Content-Security-Policy"].startswith("sandbox")
    assert response["X-Content-Type-Options"] == "nosniff"


def test_a_figure_is_exactly_as_visible_as_its_post(signed_in, client, group, member, peer):
    group.privacy = "public"
    group.save()
    figure, other = upload_file(actor=member, file=picture()), signed_in(peer)

    def readers():
        return [opens(each, figure) for each in (signed_in(member), other, client)]

    def change(text, **details):
        wording = {"text": text, "title": "", "takeaway": "", "paper": None}
        return actions.change_post(
            actor=member, post=Post.objects.get(author=member), **wording | details
        )

    actions.publish_post(actor=peer, kind="note", text=f"Not mine: {figure.markdown}")
    assert readers() == [True, False, False]
    actions.publish_post(actor=member, kind="note", text=figure.markdown)
    assert readers() == [True, True, True]
    change(figure.markdown, group_only=True)
    assert readers() == [True, True, False]
    change("No figure")
    assert readers() == [True, False, False]
    actions.delete_writing(actor=member, writing=change(figure.markdown))
    assert readers() == [True, False, False]


def test_files_can_be_attached_without_scripts(tab):
    tab().send(text="See:", files=[picture(), slides()])
    post = Post.objects.get()
    assert post.file_links.count() == 2
    assert "<img" in post.html


def test_a_refused_file_keeps_the_text(tab):
    editor = tab()
    editor.send(text="See:", files=[slides("page.html")])
    assert ("cannot be attached" in editor.page.text, editor.text) == (True, "See:")
    assert not Post.objects.exists()


def test_a_readings_file_is_public_only_by_choice(signed_in, client, member, peer):
    Group.objects.update(privacy="public")
    reading = cast.make_reading(Group.objects.get())
    url = f"/g/lab/readings/{reading.pk}/files/"
    signed_in(member).post(url, {"files": slides("paper.pdf")})
    signed_in(member).post(url, {"files": slides(), "is_public": "on"})
    paper, talk = reading.attachments.order_by("pk")
    assert [opens(client, paper), opens(signed_in(peer), paper)] == [False, True]
    assert opens(client, talk)
    assert signed_in(peer).post(f"{talk.get_absolute_url()}delete/").status_code == 403
    signed_in(member).post(f"{talk.get_absolute_url()}delete/")
    assert list(reading.attachments.all()) == [paper]


def test_unused_files_go_but_not_those_in_a_draft(
    tab, member, time_machine, django_capture_on_commit_callbacks
):
    unused, drafted, trashed = (upload_file(actor=member, file=picture(f"{n}.png")) for n in "abc")
    tab().autosave(text=drafted.markdown)
    post = actions.publish_post(actor=member, kind="note", text=trashed.markdown)
    actions.delete_writing(actor=member, writing=post)
    time_machine.move_to(timezone.now() + timedelta(days=31))
    with django_capture_on_commit_callbacks(execute=True):
        tidy()
    assert list(Attachment.objects.all()) == [drafted]
    kept = [each.file.storage.exists(each.file.name) for each in (unused, drafted, trashed)]
    assert kept == [False, True, False]


def test_a_double_click_uploads_once(signed_in, member, reading):
    client = signed_in(member)
    for url in ("/g/lab/write/upload/", f"/g/lab/readings/{reading.pk}/files/"):
        first, second = (client.post(url, {"files": [slides(), picture()]}) for _ in range(2))
        assert (first.status_code, first.content) == (second.status_code, second.content)
    assert (Attachment.objects.count(), reading.attachments.count()) == (4, 2)


def test_uploads_at_the_same_moment_store_one_file(transactional_db, member, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    assert len(set(at_once(lambda: upload_file(actor=member, file=picture())))) == 1
    assert len(stored_files()) == 1


def test_another_file_member_or_day_is_a_new_upload(member, peer, time_machine):
    upload_file(actor=member, file=slides())
    upload_file(actor=member, file=slides(data=b"%PDF-1.5"))
    upload_file(actor=peer, file=slides())
    time_machine.move_to(timezone.now() + timedelta(days=1))
    upload_file(actor=member, file=slides())
    assert Attachment.objects.count() == 4


@pytest.mark.parametrize("is_in_a_post", [False, True])
def test_deleting_a_file_twice_is_once_and_breaks_nobody_elses_post(
    signed_in, leader, member, reading, is_in_a_post
):
    file = upload_file(actor=member, file=slides(), reading=reading)
    if is_in_a_post:
        actions.publish_post(actor=member, kind="note", text=file.markdown)
    client, page = signed_in(leader), f"/g/lab/readings/{reading.pk}/files/"
    url = f"{file.get_absolute_url()}delete/?next={page}"
    assert url in client.get(page).text
    assert [client.post(url).url for _ in range(2)] == [page, page]
    assert not reading.attachments.exists()
    assert opens(client, file) == is_in_a_post
