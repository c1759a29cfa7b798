import pytest
from django.http import Http404
from django.urls import reverse
from django.utils import timezone

from posts.archive.blogs.linking import link_author
from posts.models import Post
from posts.pages.finding.results import search
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from .samples import comment, item, wxr
from .test_import import bring_in


def test_a_linked_member_takes_over_the_writing_and_later_imports(admin, member, signed_in):
    own_comment = comment(1, author="Zoë Adler")
    bring_in(admin.group, wxr(item(1, own_comment, html="Sheep"), item(2, status="draft")))
    author = admin.group.members.get(name="Zoë Adler")
    signed_in(admin).post(
        reverse("archive:import_authors", args=["lab"]), {f"author-{author.pk}": member.pk}
    )
    bring_in(admin.group, wxr(item(3)))
    assert (member.posts.count(), member.comments.count()) == (3, 1)
    assert not admin.group.members.filter(name="Zoë Adler")
    assert len(search(Viewer.of(admin), "sheep", person=member.pk)) == 1


def test_a_shared_name_links_nobody(member):
    bring_in(member.group, wxr(item(1, author=member.name)))
    assert not member.posts.exists()


def test_an_author_cannot_be_linked_across_groups(admin, outsider):
    bring_in(admin.group)
    with pytest.raises(Http404):
        link_author(actor=admin, author=admin.group.members.get(name="Zoë Adler"), member=outsider)


@pytest.fixture
def week(admin, signed_in):
    """The form for an announcement made on the Friday before a Thursday's meeting."""
    posts = {
        "Reading for next week": "02-25 12:00",
        "Pre-meeting Ravi": "03-02 12:00",
        "Pre-meeting summary": "03-03 12:00",
        "Post-meeting Ravi": "03-04 12:00",
        "Reading for the week after": "03-04 13:00",
    }
    items = (item(t, title=t, post_date_gmt=f"2011-{date}:00") for t, date in posts.items())
    bring_in(admin.group, wxr(*items))
    url = reverse("archive:make_reading", args=["lab", Post.objects.earliest("published_at").pk])
    client = signed_in(admin)
    form = client.get(url).context["form"]
    with timezone.override(admin.group.zone):
        typed = {field.name: field.value() or "" for field in form} | {"paper": "Counting Sheep"}
    return lambda **changes: client.post(url, typed | changes)


def test_an_announcement_becomes_a_reading_with_its_weeks_posts(week, member, deliver):
    replies = week(), week()
    reading = Reading.objects.get()
    assert [reply.url for reply in replies] == [reading.get_absolute_url()] * 2
    assert (str(reading), reading.leader.name) == ("Counting Sheep", "Zoë Adler")
    assert reading.meets_at.isoformat() == "2011-03-03T21:00:00+00:00"
    kinds = reading.posts.order_by("published_at").values_list("kind", flat=True)
    assert list(kinds) == ["note", "commentary", "summary", "reflection"]
    assert reading.expected_steps == []
    assert deliver() == []


def test_the_reading_of_a_private_announcement_stays_private(week, group):
    group.privacy = "public"
    group.save()
    week()
    assert Reading.objects.exists()
    assert not Reading.objects.visible_to(Viewer(group))


def test_a_meeting_to_come_is_refused(week):
    assert "in the past" in week(meets_at="2099-01-01T16:00").text
    assert not Reading.objects.exists()


def test_a_chosen_post_that_has_since_got_a_reading_is_not_passed_over(week, reading):
    Post.objects.filter(title="Pre-meeting Ravi").update(reading=reading)
    assert "has since got a reading" in week().text
    assert Reading.objects.count() == 1


@pytest.fixture
def link(admin, member, peer, signed_in):
    """link(member) sends the form as it was before anyone was linked."""
    bring_in(admin.group)
    url, client = reverse("archive:import_authors", args=["lab"]), signed_in(admin)
    shown = {field.name: field.value() or "" for field in client.get(url).context["form"]}
    field = f"author-{admin.group.members.get(name='Zoë Adler').pk}"
    return lambda member: client.post(url, shown | {field: member.pk}, follow=True).text


def test_linking_twice_reads_as_linking_once(link, member):
    assert all("Linked 1 author." in link(member) for _ in range(2))
    assert member.posts.count() == 3


def test_an_older_page_is_told_who_has_an_authors_writing(link, member, peer):
    link(member)
    page = link(peer)
    assert "Zoë Adler was linked to Mia Member since" in page
    assert "Linked 1" not in page
