import io
from datetime import UTC, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from posts.archive.blogs import actions, running, survey
from posts.archive.models import BlogImport
from posts.archive.tasks import import_due
from posts.models import Comment, Post, Tag
from posts.pages.finding.results import search
from readinggroup.groups.viewer import Viewer
from readinggroup.search.models import Entry

from .samples import comment, item, takeout, takeout_comment, takeout_entry, wxr, zipped

TAGS = '<category domain="post_tag">Topic Models</category><category>topic models</category>'
THREAD = comment(1) + comment(2, parent=1) + comment(3, parent=2) + comment(4, approved="spam")
BLOG = wxr(
    item(1, TAGS + THREAD, title="Week one", html="On <b>sheep</b> and $latex k^3$"),
    item(2, comment(5, content="Hush"), html="Hush", post_password="enter"),
    item(3, html="Hush", status="draft"),
)


def bring_in(group, export=BLOG, **options):
    return actions.import_blog(group=group, file=io.BytesIO(export), name="blog.xml", **options)


def seen_by(member):
    viewer = Viewer.of(member)
    return Post.objects.visible_to(viewer).count(), Comment.objects.visible_to(viewer).count()


def is_empty(group):
    imported = group.members.filter(user=None)
    return not any(rows.exists() for rows in (Post.objects, Entry.objects, Tag.objects, imported))


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(survey, "BATCH_ENTRIES", 2)


@pytest.mark.parametrize("batch", [1, 100])
def test_a_post_keeps_its_author_date_tags_maths_and_thread(member, monkeypatch, deliver, batch):
    monkeypatch.setattr(survey, "BATCH_ENTRIES", batch)
    bring_in(member.group)
    post = Post.objects.visible_to(Viewer.of(member)).get()
    assert (post.title, post.text) == ("Week one", "On **sheep** and $k^3$")
    assert '<span class="math">k^3</span>' in post.html
    assert post.published_at == datetime(2011, 3, 3, 15, tzinfo=UTC)
    assert [tag.slug for tag in post.tags.all()] == ["topic-models"]
    first, *replies = post.comments.order_by("pk")
    assert [reply.parent for reply in replies] == [first, first]
    assert (first.author.name, first.created_at.day) == ("Ravi Nair", 4)
    assert [result.title for result in search(Viewer.of(member), "sheep")] == ["Week one"]
    assert deliver() == []


def test_authors_have_no_account_and_owe_nothing_and_commenters_stay_off_the_roster(group):
    bring_in(group)
    author = group.members.current().get()
    assert (author.name, author.user, author.email) == ("Zoë Adler", None, "")
    assert not author.takes_part


def test_what_the_blog_hid_is_kept_but_nobody_sees_it(admin):
    bring_in(admin.group)
    assert Post.objects.filter(text="Hush", published_at=None, deleted_at=None).count() == 2
    assert seen_by(admin) == (1, 3)
    assert not search(Viewer.of(admin), "hush")


def test_comments_may_precede_their_post_or_have_none(member, small_batches):
    early = "2001-01-01T00:00:00Z"
    comments = [takeout_comment(id, post=1, date=early, author="") for id in (2, 3)]
    report = bring_in(
        member.group, takeout(*comments, takeout_comment(4, post=9), takeout_entry(1))
    )
    assert report.counts == {"posts": 1, "comments": 2, "orphan": 1}
    assert {comment.author.name for comment in Post.objects.get().comments.all()} == {"Anonymous"}


def test_a_second_run_adds_only_what_is_new(member):
    bring_in(member.group)
    assert bring_in(member.group).total == 0
    bring_in(member.group, wxr(item(1, THREAD + comment(6, parent=3)), item(4)))
    assert seen_by(member) == (2, 4)
    assert Comment.objects.latest("pk").parent == Comment.objects.earliest("pk")
    assert member.group.members.filter(name="Zoë Adler").count() == 1


def test_what_comes_in_is_for_the_group_unless_chosen_otherwise(group):
    with pytest.raises(ValidationError, match="public blog"):
        bring_in(group, public=True)
    group.privacy = "public"
    bring_in(group, wxr(item(9)))
    assert not Post.objects.visible_to(Viewer(group))
    bring_in(group, public=True)
    assert [post.title for post in Post.objects.visible_to(Viewer(group))] == ["Week one"]


def test_nothing_shows_until_the_end_and_a_failure_leaves_nothing(member, small_batches):
    def fail_late(saved, total):
        assert seen_by(member) == (0, 0)
        assert list(member.group.members.current()) == [member]
        if saved == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bring_in(member.group, progress=fail_late)
    assert is_empty(member.group)
    assert BlogImport.objects.get().status == "failed"


@pytest.fixture
def killed(member, small_batches, monkeypatch):
    """An import whose process died part of the way, with no chance to tidy up."""
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(running, "_give_up", lambda run: None)
        bring_in(member.group, progress=lambda saved, total: 1 / 0)
    assert Post.objects.exists()


def test_a_killed_run_can_be_run_again_at_once(member, killed):
    bring_in(member.group)
    assert (seen_by(member), Post.objects.count()) == ((1, 3), 3)


def test_the_sweep_clears_up_after_a_killed_run(member, killed, time_machine):
    time_machine.move_to(timezone.now() + timedelta(minutes=6))
    import_due()
    assert is_empty(member.group)


def test_of_two_runs_at_once_the_later_takes_over(member, small_batches):
    with pytest.raises(ValidationError, match="took over"):
        bring_in(member.group, progress=lambda saved, total: bring_in(member.group))
    assert (seen_by(member), Post.objects.count()) == ((1, 3), 3)


def test_queries_do_not_grow_with_the_posts_in_a_batch(group):
    def queries(ids):
        with CaptureQueriesContext(connection) as made:
            export = wxr(*(item(id, TAGS + THREAD, author=f"author {id}") for id in ids))
            bring_in(group, export)
        return len(made)

    assert queries(range(2)) == queries(range(10, 20))


def test_the_command_previews_then_imports(member, tmp_path, capsys):
    file = tmp_path / "blog.xml"
    file.write_bytes(BLOG)
    call_command("import_blog", "lab", file, "--dry-run")
    assert "Would import:\n  Posts: 1\n" in capsys.readouterr().out
    assert is_empty(member.group)
    call_command("import_blog", "lab", file)
    assert "Spam: 1" in capsys.readouterr().out
    assert seen_by(member) == (1, 3)


def upload(client, export=BLOG, **fields):
    file = SimpleUploadedFile("blog.xml", export)
    return client.post(
        reverse("archive:import", args=["lab"]), {"file": file, **fields}, follow=True
    )


def test_an_admin_previews_confirms_and_the_worker_imports(admin, signed_in):
    client = signed_in(admin)
    assert "Week one" in upload(client).text
    import_due()
    assert is_empty(admin.group)
    run = BlogImport.objects.get()
    assert "Waiting to start" in client.post(run.get_absolute_url(), follow=True).text
    import_due()
    assert "has moved in" in client.get(run.get_absolute_url()).text
    assert seen_by(admin) == (1, 3)
    assert not run.file.storage.exists(run.file.name)


def test_an_upload_is_deleted_when_discarded_or_after_a_day(admin, signed_in, time_machine):
    client = signed_in(admin)
    upload(client)
    upload(client, wxr(item(1)))
    runs = list(BlogImport.objects.all())
    assert len(runs) == 2
    client.post(runs[0].get_absolute_url(), {"cancel": ""})
    time_machine.move_to(timezone.now() + timedelta(hours=25))
    import_due()
    assert not any(run.file.storage.exists(run.file.name) for run in runs)


def test_the_form_names_what_is_wrong_and_asks_which_blog(admin, signed_in):
    client = signed_in(admin)
    assert "cut short" in upload(client, BLOG[:-40]).text
    assert "holds no posts" in upload(client, takeout(takeout_comment(2, post=1))).text
    blogs = zipped({f"Blogs/{n}/feed.atom": takeout(takeout_entry(1, title=n)) for n in ("A", "B")})
    assert '<option value="B">' in upload(client, blogs).text
    upload(client, blogs, blog="B")
    assert BlogImport.objects.get().report.titles == ["B"]


def test_only_the_groups_admins_import(admin, member, outsider, signed_in):
    assert upload(signed_in(member)).status_code == 403
    upload(signed_in(admin))
    elsewhere = reverse("archive:import_run", args=["other", BlogImport.objects.get().pk])
    assert signed_in(outsider).post(elsewhere).status_code == 404


def test_an_upload_does_not_wait_for_a_killed_command(killed, admin, signed_in):
    client = signed_in(admin)
    client.post(upload(client).context["run"].get_absolute_url())
    import_due()
    assert (seen_by(admin), Post.objects.count()) == ((1, 3), 3)


def test_a_file_sent_twice_is_kept_once(admin, signed_in, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    first, second = (upload(signed_in(admin)).context["run"] for _ in range(2))
    assert first == second
    assert [path.read_bytes() for path in (tmp_path / "imports").iterdir()] == [BLOG]


def test_discarding_twice_reads_as_discarding_once(admin, signed_in):
    client = signed_in(admin)
    url = upload(client).context["run"].get_absolute_url()
    for fields in ({"cancel": ""}, {"cancel": ""}, {}):
        assert "The file is discarded" in client.post(url, fields, follow=True).text


def test_an_older_preview_is_told_that_the_import_has_started(admin, group, signed_in):
    group.privacy = "public"
    group.save()
    client = signed_in(admin)
    url = upload(client).context["run"].get_absolute_url()
    for _ in range(2):
        assert "already" not in client.post(url, {"public": "on"}, follow=True).text
    assert "shown to the public" in client.post(url, follow=True).text
    assert "cannot be discarded" in client.post(url, {"cancel": ""}, follow=True).text
