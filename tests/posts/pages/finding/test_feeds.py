import re

from defusedxml.ElementTree import fromstring
from django.utils import timezone

from posts.models import Tag
from posts.pages.finding import crawlers
from tests import cast

FEED = "/g/lab/feed/"


def entries(response, field="title"):
    assert response["Content-Type"].startswith("application/atom+xml")
    return [
        element.text
        for element in fromstring(response.content).iterfind(f"{{*}}entry/{{*}}{field}")
    ]


def locations(response):
    return [element.text for element in fromstring(response.content).iterfind(".//{*}loc")]


def open_up(group, privacy="public"):
    group.privacy = privacy
    group.save()


def test_a_member_gets_the_newest_whole_posts(member, signed_in, django_assert_max_num_queries):
    for number in range(11):
        cast.make_post(member, "Costs $k^3$, [see](/g/lab/).", title=f"No. {number} <\x08&>")
    cast.make_post(member, title="Draft", published_at=None)
    client = signed_in(member)
    with django_assert_max_num_queries(4):
        response = client.get(FEED)
    assert entries(response) == [f"No. {number} <&>" for number in range(10, 0, -1)]
    assert 'Costs $k^3$, <a href="http://testserver/g/lab/"' in entries(response, "content")[0]


def test_an_entry_keeps_its_id_when_its_title_changes(member, signed_in):
    post = cast.make_post(member, title="Before")
    before = entries(signed_in(member).get(FEED), "id")
    member.posts.filter(pk=post.pk).update(title="After")
    assert entries(signed_in(member).get(FEED), "id") == before


def test_feeds_of_one_tag_and_of_readings(member, reading, signed_in):
    cast.make_post(member, title="Untagged")
    tag = Tag.objects.create(group=member.group, name="Sheep", slug="sheep")
    cast.make_post(member, title="Tagged").tags.add(tag)
    assert entries(signed_in(member).get(FEED, {"tag": "sheep"})) == ["Tagged"]
    assert entries(signed_in(member).get(FEED, {"kind": "reading"})) == [str(reading)]


def test_a_private_feed_opens_only_at_a_current_secret_address(member, client, signed_in):
    def address():
        return re.search(r'value="(http[^"]*)"', signed_in(member).get("/g/lab/feeds/").text)[1]

    cast.make_post(member, title="Ours")
    first = address()
    assert client.get(FEED).status_code == 302
    response = client.get(first)
    assert entries(response) == ["Ours"]
    assert client.get(first, headers={"If-None-Match": response["ETag"]}).status_code == 304
    signed_in(member).post("/g/lab/feeds/")
    second = address()
    assert (client.get(first).status_code, client.get(second).status_code) == (404, 200)
    member.group.members.update(removed_at=timezone.now())
    assert client.get(second).status_code == 404


def test_a_key_opens_no_other_group(member, outsider, client):
    assert client.get(f"{FEED}{outsider.feed_key}/").status_code == 404


def test_the_public_gets_only_what_was_written_in_public(group, member, client, signed_in):
    cast.make_post(member, title="Before")
    open_up(group)
    after = cast.make_post(member, title="After")
    assert entries(client.get(FEED)) == ["After"]
    assert locations(signed_in(member).get("/g/lab/sitemap.xml")) == [
        "http://testserver/g/lab/",
        f"http://testserver{after.get_absolute_url()}",
    ]


def test_a_private_group_is_named_to_no_crawler(member, client, signed_in):
    assert "Sitemap: http://testserver/sitemap.xml" in client.get("/robots.txt").text
    assert locations(client.get("/sitemap.xml")) == []
    assert signed_in(member).get("/g/lab/sitemap.xml").status_code == 404


def test_a_long_sitemap_comes_in_parts(group, member, client, monkeypatch):
    monkeypatch.setattr(crawlers, "POSTS_PER_SITEMAP", 2)
    open_up(group)
    posts = [cast.make_post(member) for _ in range(5)]
    parts = locations(client.get("/sitemap.xml"))
    assert len([url for part in parts for url in locations(client.get(part))]) == len(posts) + 1


def test_the_sitemap_index_counts_what_is_public_in_a_fixed_number_of_queries(
    db, client, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(crawlers, "POSTS_PER_SITEMAP", 2)
    for slug, public, hidden in [("a", 3, 0), ("b", 2, 3), ("c", 5, 0), ("d", 0, 0)]:
        author = cast.make_member(cast.make_group(slug, privacy="public"), f"Writer{slug} Hand")
        for audience in ["public"] * public + ["group"] * hidden:
            cast.make_post(author, audience=audience)
    with django_assert_num_queries(3):
        parts = locations(client.get("/sitemap.xml"))
    assert "".join(part.split("/")[4] for part in parts) == "aabcccd"
