import io
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from posts.archive.blogs.sources import elements, exports
from posts.archive.blogs.sources.entries import LeftOut, UnreadableExportError

from .samples import (
    classic,
    classic_comment,
    classic_entry,
    comment,
    item,
    takeout,
    takeout_comment,
    takeout_entry,
    wxr,
    zipped,
)

WRITTEN = datetime(2011, 3, 3, 15, tzinfo=UTC)


def read(content, **options):
    return list(exports.read(io.BytesIO(content), **options))


def test_a_classic_export_gives_its_posts_and_comments_and_not_its_settings():
    label = '<category scheme="http://www.blogger.com/atom/ns#" term="topic models"/>'
    parent = '<link rel="related" href="https://blogger.example/feeds/7/1/comments/default/2"/>'
    post, first, reply = read(
        classic(
            classic_entry(9, "settings"),
            classic_entry(1, extra=label, title="Week one"),
            classic_comment(2, post=1, author="Ravi Nair"),
            classic_comment(3, post=1, extra=parent),
        )
    )
    assert (post.title, post.author, post.date) == ("Week one", "Zoë Adler", WRITTEN)
    assert (post.tags, post.published) == (("topic models",), True)
    assert (first.author, first.post_key, reply.parent_key) == ("Ravi Nair", post.key, first.key)


@pytest.mark.parametrize("namespace", ["http://purl.org/atom/app#", "http://www.w3.org/2007/app"])
def test_a_classic_draft_is_unpublished(namespace):
    draft = f'<app:control xmlns:app="{namespace}"><app:draft>yes</app:draft></app:control>'
    assert not read(classic(classic_entry(1, extra=draft)))[0].published


def test_takeout_statuses():
    *posts, trashed, spam, ghost, live = read(
        takeout(
            takeout_entry(1),
            takeout_entry(2, "PAGE"),
            takeout_entry(3, status="DRAFT"),
            takeout_entry(4, status="SCHEDULED"),
            takeout_entry(5, status="SOFT_TRASHED"),
            takeout_comment(6, post=1, status="SPAM_COMMENT"),
            takeout_comment(7, post=1, status="GHOSTED_COMMENT"),
            takeout_comment(8, post=1),
        )
    )
    assert [post.published for post in posts] == [True, True, False, False]
    assert [trashed, spam, ghost] == [LeftOut("deleted"), LeftOut("spam"), LeftOut("deleted")]
    assert live.post_key == posts[0].key


@pytest.mark.parametrize(
    "namespace", ["http://wordpress.org/export/1.0/", "https://wordpress.org/export/1.2/"]
)
def test_a_wordpress_export_gives_names_tags_and_every_comment(namespace):
    tags = '<category>Uncategorized</category><category domain="post_tag">Q&amp;amp;A</category>'
    extra = tags + comment(1) + comment(2, parent=1)
    post, first, reply = read(wxr(item(1, extra, title="<em>On</em> a<b"), namespace=namespace))
    assert (post.title, post.author, post.date) == ("On a<b", "Zoë Adler", WRITTEN)
    assert post.tags == ("Q&A",)
    assert (first.post_key, reply.parent_key) == (post.key, first.key)


@pytest.mark.parametrize(
    "state",
    [{"post_password": "x"}, *({"status": s} for s in ("draft", "private", "pending", "future"))],
)
def test_what_wordpress_hid_is_unpublished(state):
    assert not read(wxr(item(1, **state)))[0].published


def test_wordpress_leaves_out_what_nobody_wrote_or_approved():
    comments = comment(1, approved="spam") + comment(2, approved=0) + comment(3, type="pingback")
    _, *rest = read(
        wxr(item(1, comments), item(2, post_type="attachment"), item(3, status="trash"))
    )
    reasons = ["spam", "unapproved", "pingback", "attachment", "deleted"]
    assert rest == [LeftOut(reason) for reason in reasons]


def test_a_date_without_utc_is_in_the_current_time_zone():
    export = wxr(item(1, post_date_gmt="0000-00-00 00:00:00", post_date="2011-03-03 10:00:00"))
    with timezone.override("America/New_York"):
        assert read(export)[0].date == WRITTEN


@pytest.mark.parametrize(
    "save",
    [
        lambda export: b"\xef\xbb\xbf\r\n\r\n" + export,
        lambda export: export.replace(b"two words", b"two\x0cwords"),
        lambda export: export.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda export: export.decode().replace("UTF-8", "windows-1252").encode("cp1252"),
        lambda export: zipped({"site/lab.000.xml": export, "__MACOSX/._lab.000.xml": b"\0"}),
    ],
)
def test_an_export_reads_the_same_however_it_was_saved(save):
    export = wxr(item(1, html="two words"))
    assert read(save(export)) == read(export)


def test_a_takeout_zip_gives_the_blog_and_not_its_owners_comments_elsewhere():
    feed = takeout(takeout_entry(1))
    archive = {
        "Takeout/Blogger/Comments/Lab/feed.atom": takeout(takeout_comment(2, post=5)),
        "Takeout/Blogger/Blogs/Lab/feed.atom": feed,
        "Takeout/Blogger/Blogs/Lab/theme-layouts.xml": b"<html/>",
    }
    assert read(zipped(archive)) == read(feed)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged"),
        (b"%PDF-1.7", "not a blog export"),
        (b"<html></html>", "not a Blogger or WordPress export"),
        (b"<rss><channel><item><title>x</title></item></channel></rss>", "news feed"),
        (wxr(item(1))[:-30], "cut short"),
        (b'<!DOCTYPE rss [<!ENTITY a "b">]><rss>&a;</rss>', "damaged"),
        (wxr(item(1, post_date_gmt="soon")), "no date"),
        (zipped({"photo.jpg": b""}), "no blog"),
        (zipped({"lab.xml": wxr(item(1))})[:-9], "zip file is damaged"),
    ],
)
def test_an_unreadable_file_is_refused_with_the_cause(content, message):
    with pytest.raises(UnreadableExportError, match=message):
        read(content)


def test_a_file_past_the_limit_is_refused_before_it_is_read(monkeypatch):
    monkeypatch.setattr(elements, "MAX_MEGABYTES", 1)
    with pytest.raises(UnreadableExportError, match="over 1 MB"):
        next(exports.read(io.BytesIO(wxr(item(1), item(2, html="a" * 2**20)))))


@pytest.mark.parametrize(
    ("stored", "ending"), [('[{"content": "Or less."}]', "<ol><li>Or less.</li></ol>"), ("{", "")]
)
def test_the_block_editors_footnotes_join_their_post(stored, ending):
    meta = f"<wp:meta_key>footnotes</wp:meta_key><wp:meta_value>{stored}</wp:meta_value>"
    [post] = exports.read(io.BytesIO(wxr(item(1, f"<wp:postmeta>{meta}</wp:postmeta>"))))
    assert post.html == f"Text{ending}"


@pytest.mark.parametrize("limit", ["MAX_MEGABYTES", "MAX_ELEMENT_MEGABYTES"])
def test_limits_apply_to_the_unpacked_size(monkeypatch, limit):
    monkeypatch.setattr(elements, limit, 1)
    with pytest.raises(UnreadableExportError, match="over 1 MB"):
        read(zipped({"lab.xml": wxr(item(1, html="a" * 2**21))}))


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 900), st.binary(max_size=4), st.booleans())
def test_damage_anywhere_gives_entries_or_a_refusal(place, damage, in_zip):
    export = wxr(item(1, comment(1)))
    export = zipped({"lab.xml": export}) if in_zip else export
    with suppress(UnreadableExportError):
        assert len(read(export[:place] + damage + export[place + len(damage) :])) <= 2


def test_a_zip_of_several_blogs_needs_a_choice():
    feeds = {name: takeout(takeout_entry(1, title=name)) for name in ("Diary", "Lab")}
    archive = zipped({f"Blogger/Blogs/{name}/feed.atom": feed for name, feed in feeds.items()})
    with pytest.raises(UnreadableExportError, match="“Diary”, “Lab”"):
        read(archive)
    assert [post.title for post in read(archive, blog="Lab")] == ["Lab"]


def test_blank_lines_are_paragraphs_in_a_blogger_post_with_no_layout():
    bare, laid_out = read(classic(*(classic_entry(1, html=h) for h in ("a\n\nb", "<p>a\n\nb</p>"))))
    assert (bare.html, laid_out.html) == ("a<br><br>b", "<p>a\n\nb</p>")
