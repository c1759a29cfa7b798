from django.urls import reverse

from tests import cast


def agenda(client, reading):
    return client.get(reverse("summary:agenda", args=[reading.group.slug, reading.pk])).text


def mark(client, post, **fields):
    return client.post(reverse("summary:mark", args=[post.group.slug, post.pk]), fields)


def test_it_lists_papers_readers_and_questions_with_no_summary(signed_in, reading, peer, naps):
    cast.make_claim(reading, peer, "Owls at Noon")
    page = agenda(signed_in(peer), reading)
    for words in [
        "Counting Sheep",
        "Replay During Naps",
        "Owls at Noon",
        "Pat Peer",
        "Would goats",
    ]:
        assert words in page


def test_marked_posts_come_first_until_unmarked(signed_in, reading, peer, naps):
    later = cast.make_post(peer, "Is counting even needed?", reading=reading)
    client = signed_in(peer)
    for is_marked in (True, True, False, False):
        fields = {} if is_marked else {"unmark": ""}
        assert mark(client, later, **fields).url.endswith(f"#post-{later.pk}")
        page = agenda(client, reading)
        assert (page.index("Is counting") < page.index("Would goats")) == is_marked
        assert ("Marked by Pat Peer" in page) == is_marked


def test_it_shows_neither_the_draft_nor_held_back_posts(
    signed_in, reading, group, peer, naps, reword
):
    reword(f"question-{naps.pk}", "Unpublished wording?")
    assert "Unpublished" not in agenda(signed_in(peer), reading)
    group.post_first = True
    group.save()
    assert "goats" not in agenda(signed_in(peer), reading)
    assert mark(signed_in(peer), naps).status_code == 404
