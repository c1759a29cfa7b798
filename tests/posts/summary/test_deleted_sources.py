"""A member's deletion takes their own words out of a summary, and none of the leader's."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from playwright.sync_api import expect

from posts.actions import change_post, delete_writing
from posts.archive.leaving.actions import delete_account
from posts.summary.actions import drop_part, keep_wording, publish_summary
from posts.summary.draft import Draft
from posts.summary.models import Part
from posts.tasks import tidy
from tests import cast
from tests.readings.pages import submit

from ..archive.moving.term import exported, imported, whole_database
from .conftest import NAPS
from .test_draft import FINDING, url

MINE = "My own take."


@pytest.fixture(params=["overview", "paper", "remark", "question"])
def key(request, naps):
    subject = naps.paper_id if request.param == "paper" else naps.pk
    return "overview" if request.param == "overview" else f"{request.param}-{subject}"


@pytest.fixture
def erase(time_machine):
    def delete_and_wait(post):
        delete_writing(actor=post.author, writing=post)
        time_machine.move_to(timezone.now() + timedelta(days=31))
        tidy()

    return delete_and_wait


def worded(reading, leader):
    return [part for part in Draft(reading, leader).parts if part.text]


@pytest.mark.parametrize("is_erased", [False, True], ids=["in the trash", "erased"])
def test_the_wording_waits_in_the_draft_and_can_be_published_again(
    signed_in, api, reading, leader, peer, naps, key, reword, shown_to, erase, is_erased
):
    cast.make_post(peer, FINDING, reading=reading, paper="Owls at Noon")
    reword(key, MINE)
    publish_summary(actor=leader, reading=reading)
    erase(naps) if is_erased else delete_writing(actor=naps.author, writing=naps)
    assert MINE not in shown_to(peer)
    publish_summary(actor=leader, reading=reading)
    assert MINE not in shown_to(peer)

    client, [part] = signed_in(leader), worded(reading, leader)
    page = client.get(url("edit", reading)).text
    assert page.index(MINE) < page.index("A post behind this part was deleted")
    path = url("reword", reading, part.key)
    client.post(path, {"text": MINE, "seen": client.get(path).context["seen"]})
    publish_summary(actor=leader, reading=reading)
    assert MINE in shown_to(peer)
    assert "Mia" not in shown_to(peer)
    assert "summary is up to date" in client.get(url("edit", reading)).text
    assert api(leader, "GET", f"readings/{reading.pk}/summary").status_code == 200


@pytest.mark.parametrize("how", ["the trash", "the account"])
def test_sentences_left_in_the_wording_go_with_their_post(
    reading, leader, member, peer, naps, reword, erase, how
):
    cast.make_post(peer, FINDING, reading=reading, paper=NAPS)
    cast.make_comment(peer, naps)
    draft, key = Draft(reading, leader), f"paper-{naps.paper_id}"
    reword(key, f"{MINE} {draft.drafted_text(draft.part(key))}")
    publish_summary(actor=leader, reading=reading)
    erase(naps) if how == "the trash" else delete_account(user=member.user, remove_writing=True)
    assert "songbirds" not in whole_database()
    [part] = worded(reading, leader)
    assert part.text.split() == f"{MINE} {FINDING}".split()


def test_the_wording_on_several_erased_posts_is_all_kept(
    reading, group, leader, peer, naps, reword, erase
):
    others = [
        cast.make_post(author, "Would owls agree with that?", reading=reading)
        for author in (peer, cast.make_member(group, "Quinn Quiet"))
    ]
    drop_part(actor=leader, reading=reading, key=f"question-{naps.pk}")
    for post, text in zip(others, ["First.", "Second."], strict=True):
        reword(f"question-{post.pk}", text)
    for post in (naps, *others):
        erase(post)
    [part] = worded(reading, leader)
    assert (part.text, part.is_dropped) == ("First.\n\nSecond.", False)


def test_an_imported_summary_gives_its_wording_back_to_the_draft(reading, leader, key, reword):
    reword(key, MINE)
    publish_summary(actor=leader, reading=reading)
    moved = imported(exported(reading.group))
    moved.posts.filter(kind="commentary").delete()
    assert Part.objects.get(group=moved, text=MINE).published_in is None


def test_a_summary_is_not_restored_beside_another(signed_in, reading, leader, naps):
    first = publish_summary(actor=leader, reading=reading)
    delete_writing(actor=leader, writing=first)
    second = publish_summary(actor=leader, reading=reading)
    client, restore = signed_in(leader), f"/g/lab/posts/{first.pk}/restore/"
    assert "has another summary" in client.post(restore, follow=True).text
    assert reading.posts.published().get(kind="summary") == second
    delete_writing(actor=leader, writing=second)
    client.post(restore)
    assert reading.posts.published().get(kind="summary") == first


@pytest.fixture
def box(signed_in, leader, reading):
    """box(key) is what Edit opens with, and box(key, text) is the reply to saving that text."""

    def use(key, text=None):
        client, path = signed_in(leader), url("reword", reading, key)
        page = client.get(path).context
        if text is None:
            return page["form"].initial["text"]
        return client.post(path, {"text": text, "seen": page["seen"]})

    return use


def test_a_deleted_posts_sentences_are_not_published_as_the_leaders(
    reading, leader, member, peer, naps, box, shown_to
):
    key = f"question-{naps.pk}"
    typed = f"{box(key)} {MINE}"
    box(key, typed)
    delete_writing(actor=member, writing=naps)
    refusal = box(key, typed).text
    assert "deleted or moved: “Would goats behave alike?”" in refusal
    assert typed in refusal
    assert box(key) == MINE
    box(key, MINE)
    publish_summary(actor=leader, reading=reading)
    assert MINE in shown_to(peer)
    assert "goats" not in shown_to(peer)
    assert Part.objects.get(group=imported(exported(reading.group)), text=MINE).published_in
    delete_account(user=member.user, remove_writing=True)
    assert "Would goats" not in whole_database()


def test_nor_are_those_of_a_post_that_moved_to_another_paper(reading, leader, peer, naps, box):
    cast.make_post(peer, FINDING, reading=reading, paper=NAPS)
    key = f"paper-{naps.paper_id}"
    box(key, f"{MINE} {box(key)}")
    change_post(actor=naps.author, post=naps, paper=cast.make_paper(reading.group, "Owls at Noon"))
    with pytest.raises(ValidationError, match="deleted or moved"):
        keep_wording(actor=leader, reading=reading, key=key)
    assert box(key).split() == f"{MINE} {FINDING}".split()


@pytest.mark.parametrize("fate", ["deleted", "moved"])
def test_nor_those_of_a_post_that_went_while_the_box_was_open(
    signed_in, reading, leader, peer, naps, fate
):
    cast.make_post(peer, FINDING, reading=reading, paper=NAPS)
    page = signed_in(leader).get(url("reword", reading, f"paper-{naps.paper_id}"))
    typed = f"{MINE} {page.context['form'].initial['text']}"
    if fate == "deleted":
        delete_writing(actor=naps.author, writing=naps)
    else:
        change_post(actor=naps.author, post=naps, paper=cast.make_paper(reading.group, "Owls"))
    question = submit(page, text=typed)
    assert "save again to keep yours" in question.text
    assert "deleted or moved: “The paper examines" in submit(question).text
    assert worded(reading, leader) == []


def test_nor_a_sentence_that_the_post_had_before_an_edit(reading, leader, peer, naps, box, erase):
    cast.make_post(peer, FINDING, reading=reading, paper=NAPS)
    key = f"paper-{naps.paper_id}"
    box(key, f"{MINE} {box(key)}")
    for verb in ("studies", "asks"):
        text = naps.text.replace("examines", verb)
        post = change_post(actor=naps.author, post=naps.author.posts.get(), text=text)
        keep_wording(actor=leader, reading=reading, key=key)
    assert "examines" in box(key)
    delete_writing(actor=post.author, writing=post)
    assert "songbirds" not in box(key)
    erase(post)
    assert "songbirds" not in whole_database()


@pytest.mark.browser
def test_unsent_typing_outlasts_the_deletion(visit, reading, leader, naps, reword):
    key = f"question-{naps.pk}"
    reword(key, f"{MINE} Would goats behave alike?")
    page = visit(leader, url("reword", reading, key))
    page.get_by_label("Your wording").fill("Not sent yet.")
    delete_writing(actor=naps.author, writing=naps)
    page.reload()
    expect(page.get_by_label("Your wording")).to_have_value("Not sent yet.")
