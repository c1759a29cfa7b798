from datetime import timedelta

import pytest
from django.utils import timezone

from posts.models import Post
from tests import cast


def publish(api, member, reading, **body):
    body = {"kind": "commentary", "text": "It holds for $n > 2$."} | body
    return api(member, "POST", f"readings/{reading.pk}/posts", **body)


def test_a_post_is_published_and_rendered(api, member, reading):
    reply = publish(api, member, reading).json()
    post = Post.objects.published().get()
    assert reply == {
        "id": post.pk,
        "url": f"http://testserver{post.get_absolute_url()}",
        "html": '<p>It holds for <span class="math">n &gt; 2</span>.</p>',
    }


def test_commentaries_take_the_claimed_papers_in_turn(api, member, reading):
    for title in ("First", "Second"):
        cast.make_claim(reading, member, title)
    publish(api, member, reading, text="On the first.")
    publish(api, member, reading, text="On the second.")
    publish(api, member, reading, on_focus_paper=True)
    publish(api, member, reading, kind="reflection")
    papers = Post.objects.order_by("pk").values_list("paper__title", flat=True)
    assert list(papers) == ["First", "Second", None, None]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"text": " \n"}, "Write something"),
        ({"text": "a" * 100_001}, "limit is 100,000"),
        ({"text": "a\0b"}, "invisible character"),
        ({"text": "a\ud800b"}, "invisible character"),
        ({"kind": "summary"}, "commentary, reflection or note"),
        ({"title": "a" * 301}, "limit is 300"),
    ],
)
def test_bad_input_is_refused_with_its_reason(api, member, reading, body, reason):
    response = publish(api, member, reading, **body)
    assert response.status_code == 422
    assert reason in response.json()["detail"]
    assert not Post.objects.exists()


def test_the_limits_themselves_are_allowed(api, member, reading):
    post = publish(api, member, reading, text="a" * 100_000).json()["id"]
    assert api(member, "POST", f"posts/{post}/comments", text="a" * 10_000).status_code == 200
    assert api(member, "POST", f"posts/{post}/comments", text="a" * 10_001).status_code == 422


def test_a_step_that_is_off_takes_no_posts(api, member, group):
    reading = cast.make_reading(group, commentary_mode="off")
    assert publish(api, member, reading).status_code == 422


def test_outsiders_cannot_write(api, outsider, member, reading):
    post = cast.make_post(member)
    assert publish(api, outsider, reading).status_code == 404
    assert api(outsider, "POST", f"posts/{post.pk}/comments", text="Hi").status_code == 404


def test_a_comment_takes_few_queries(api, member, django_assert_max_num_queries):
    post = cast.make_post(member)
    with django_assert_max_num_queries(8):
        reply = api(member, "POST", f"posts/{post.pk}/comments", text="Agreed.").json()
    assert post.comments.get().pk == reply["id"]


@pytest.fixture(params=["post", "comment"])
def call(request, api, reading, leader):
    if request.param == "post":
        return lambda member, **body: publish(api, member, reading, **body).json()
    path = f"posts/{cast.make_post(leader).pk}/comments"
    return lambda member, text="Agreed.": api(member, "POST", path, text=text).json()


def test_the_same_call_adds_nothing_for_a_minute(call, member, time_machine):
    time_machine.move_to(timezone.now().replace(second=59), tick=False)
    first = call(member)
    time_machine.shift(timedelta(seconds=59))
    assert call(member) == first
    time_machine.shift(timedelta(seconds=2))
    later = call(member)
    assert later["id"] != first["id"]
    assert call(member) == later


def test_another_text_or_another_member_is_no_repeat(call, member, peer):
    replies = [call(member), call(peer), call(member, text="Or not.")]
    assert len({each["id"] for each in replies}) == 3


def test_the_same_words_under_another_post_or_parent_are_no_repeat(api, member):
    first, second = cast.make_post(member), cast.make_post(member)
    parent = api(member, "POST", f"posts/{first.pk}/comments", text="Yes.").json()["id"]
    api(member, "POST", f"posts/{first.pk}/comments", text="Yes.", parent=parent)
    api(member, "POST", f"posts/{second.pk}/comments", text="Yes.")
    assert member.comments.count() == 3
