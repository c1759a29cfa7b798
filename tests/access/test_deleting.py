"""What is deleted goes from the summary too, which repeats other people's words."""

from posts.actions import delete_writing
from posts.archive.leaving.actions import delete_account
from posts.summary.actions import publish_summary, reword_part
from posts.summary.draft import Draft, fingerprint_of
from tests import cast


def test_a_summary_that_was_already_shown_loses_a_mention(reading, leader, member, peer, signed_in):
    cast.make_post(peer, reading=reading, paper="Goats", takeaway="As @Mia Member said, it holds.")
    url = publish_summary(actor=leader, reading=reading).get_absolute_url()
    assert member.name in signed_in(peer).get(url).text
    delete_account(user=member.user, remove_writing=False)
    assert member.name not in signed_in(peer).get(url).text


def test_the_leaders_rewording_of_a_post_goes_with_the_post(reading, leader, member, api):
    post = cast.make_post(member, reading=reading, takeaway="Sheep cannot count.")
    part = Draft(reading, leader).part(f"remark-{post.pk}")
    reword_part(
        actor=leader,
        reading=reading,
        key=part.key,
        text="Mia doubts it.",
        seen=fingerprint_of(part),
    )
    summary = f"readings/{reading.pk}/summary"
    assert "Mia doubts it." in api(leader, "GET", summary).text
    delete_writing(actor=member, writing=post)
    assert "Mia doubts it." not in api(leader, "GET", summary).text
