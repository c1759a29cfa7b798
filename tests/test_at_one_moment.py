"""Forms that arrive twice at the same moment, in two threads with a connection each."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from posts.models import Post
from posts.summary.draft import Draft, fingerprint_of
from posts.summary.models import Part
from readings.papers.actions import add_paper

from . import cast
from .double_clicks import at_once
from .posts.archive.test_import import BLOG, bring_in
from .readings.papers.samples import TITLE, pdf_with

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def twice(admin, signed_in):
    """Both replies must be pages with those words, and with no refusal."""

    def post(path, words="", files=None, **fields):
        def send(client):
            uploads = {name: SimpleUploadedFile("a", data) for name, data in (files or {}).items()}
            return client.post(f"/g/lab/{path}", fields | uploads, follow=True)

        pages = at_once(send, [signed_in(admin), signed_in(admin)])
        for page in pages:
            assert page.status_code == 200
            assert words in page.text
            assert "notice error" not in page.text
            assert "errorlist" not in page.text
        return pages

    return post


def test_the_roster(twice, group, member):
    pages = twice("people/join-link/", days=7, seen="")
    assert all(group.join_link.key in page.text for page in pages)
    twice("people/change/", "now an admin", action="make_admin", ticked=member.pk)
    twice("leave/", "You have left")
    assert group.roster_changes.count() == 2


def test_the_summary(twice, admin, member, reading):
    cast.make_post(member, "The paper counts the owls.", reading=reading, paper="Owls at Noon")
    summary = f"readings/{reading.pk}/summary"
    twice(f"{summary}/parts/overview/arrange/", "Put back", do="drop")
    assert Part.objects.count() == 1
    seen = fingerprint_of(Draft(reading, admin).part("opening"))
    twice(f"{summary}/parts/opening/", text="Welcome.", seen=seen)
    twice(f"{summary}/publish/", "is published", seen=Draft(reading, admin).fingerprint)
    post = reading.posts.get(kind="summary")
    assert (post.text, post.edited_at) == ("Welcome.", None)


def test_papers(twice, admin, group, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    known, link, other = (
        add_paper(actor=admin, paper=text) for text in (TITLE, "https://example.org/mud", "Sand")
    )
    twice(f"papers/{link.pk}/correct/", "one paper", {"pdf": pdf_with("Mud")}, title=TITLE)
    assert len(list(tmp_path.glob("papers/*"))) == 1
    twice("papers/merge/", "one paper", keep=known.pk, drop=other.pk)
    twice(f"papers/{known.pk}/pdf/remove/", "is removed")
    assert group.papers.get() == known
    assert not list(tmp_path.glob("papers/*"))


def test_moving_in(twice, group, member):
    twice("settings/import/", "This is a preview", {"file": BLOG})
    twice(f"settings/import/{group.blog_imports.get().pk}/", "is discarded", cancel="")
    bring_in(group)
    author = group.members.get(name="Zoë Adler")
    twice("settings/import/authors/", "Linked 1 author", **{f"author-{author.pk}": member.pk})
    post = Post.objects.get(title="Week one")
    form = {"paper": "Counting Sheep", "meets_at": "2020-01-02T16:00"}
    twice(f"posts/{post.pk}/make-reading/", "belongs to this reading", **form)
    assert group.readings.count() == 1
