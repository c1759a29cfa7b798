import pytest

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
    publish(api, member, reading)
    publish(api, member, reading)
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
