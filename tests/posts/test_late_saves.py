"""Saves that come late, twice or out of order: the newest typing wins, and none is lost."""

import random
from datetime import timedelta

import pytest
from django.utils import timezone

from posts import actions
from posts.models import Comment, Draft, Post
from posts.models.drafts import Receipt
from readinggroup.groups.models import Group
from tests import cast

from .test_drafts import drafts


@pytest.fixture(autouse=True)
def wait(time_machine):
    return lambda: time_machine.shift(timedelta(seconds=1))


@pytest.fixture(autouse=True)
def _running_clock(time_machine):
    time_machine.move_to(timezone.now())


@pytest.fixture(params=["commentary", "note", "comment", "edit"])
def url(request, write_url, member):
    post = cast.make_post(member, "")
    return {
        "commentary": write_url,
        "note": "/g/lab/write/",
        "comment": f"/g/lab/posts/{post.pk}/comments/",
        "edit": f"/g/lab/posts/{post.pk}/edit/",
    }[request.param]


def discard(page, stamp=None):
    draft = Draft.objects.get()
    form = page.fields | {"stamp": stamp or draft.stamp}
    return page.client.post(f"/g/lab/drafts/{draft.pk}/discard/", form, follow=True)


def test_an_older_save_never_replaces_a_newer_one(tab, url):
    page = tab(url)
    older, newer = page.type(text="Sheep"), page.type(text="Sheep are calm.")
    page.deliver(newer)
    page.deliver(older)
    assert drafts() == ["Sheep are calm."]


@pytest.mark.parametrize("typed", [True, False], ids=["with scripts", "without"])
def test_the_same_save_again_changes_nothing(tab, typed):
    page = tab()
    copy = page.type(text="Once") if typed else page.fields | {"text": "Once"}
    answer, rows = page.deliver(copy), list(Draft.objects.values())
    assert (page.deliver(copy), list(Draft.objects.values())) == (answer, rows)


@pytest.mark.parametrize("fate", ["rewritten", "sent", "discarded", "emptied"])
@pytest.mark.parametrize("unsaved", [[], ["Laptop, and more"]], ids=["all saved", "some unsaved"])
def test_the_laptops_copy_never_beats_what_the_phone_did_later(tab, url, wait, fate, unsaved):
    laptop = tab(url)
    copy = laptop.type(text="Laptop")
    laptop.deliver(copy)
    for text in unsaved:
        copy = laptop.type(text=text)
    wait()
    phone = tab(url)
    phone.type(text="" if fate == "emptied" else "Phone")
    phone.autosave()
    if fate == "sent":
        phone.send()
    elif fate == "discarded":
        discard(phone)
    before = tab(url).text
    wait()
    assert not laptop.deliver(copy)["is_newest"]
    assert tab(url).text == before
    assert drafts() == unsaved + ["Phone"] * (fate == "rewritten")


def test_offline_typing_wins_if_it_came_last(tab, url, wait):
    laptop, phone = tab(url), tab(url)
    phone.autosave(text="Phone")
    wait()
    assert laptop.deliver(laptop.type(text="Laptop"))["is_newest"]
    assert (tab(url).text, drafts()) == ("Laptop", ["Laptop", "Phone"])


def test_a_commentary_that_never_arrived_is_only_offered_once_another_is_published(tab, wait):
    laptop = tab()
    copy = laptop.type(text="Laptop")
    wait()
    tab().send(text="Phone")
    laptop.deliver(copy)
    page = tab()
    assert page.text == ""
    assert tab(page.page.select_one(".notice a")["href"]).text == "Laptop"


def test_a_save_that_is_overtaken_by_sending_leaves_no_draft(tab, url):
    page = tab(url)
    copy = page.type(text="Sheep")
    page.send(text="Sheep are calm.")
    page.deliver(copy)
    assert drafts() == []


def test_typing_on_after_a_discard_is_kept(tab, wait):
    page = tab()
    page.autosave(text="Sheep")
    discard(page)
    wait()
    page.deliver(page.type(text="Sheep, after all"))
    assert tab().text == "Sheep, after all"


def test_reloading_a_refused_form_shows_what_was_typed_since(tab):
    page = tab("/g/lab/write/")
    refused = page.type(text="Sheep", tags="???")
    page.show(page.client.post(page.action, refused))
    page.deliver(page.type(text="Sheep are calm."))
    page.show(page.client.post(page.action, refused))
    assert (page.text, drafts()) == ("Sheep are calm.", ["Sheep are calm."])


@pytest.mark.parametrize("change", [{"text": "Good"}, {"tags": "good"}, "by restoring"])
def test_an_abandoned_edit_does_not_open_once_a_later_one_is_saved(tab, member, wait, change):
    post = cast.make_post(member, "First")
    actions.change_post(actor=member, post=post, text="Second")
    url = f"/g/lab/posts/{post.pk}/edit/"
    tab(url).autosave(text="Abandoned")
    wait()
    if change == "by restoring":
        actions.restore_revision(actor=member, revision=Post.objects.get().revisions.get())
    else:
        tab(f"{url}?draft=none").send(**change)
    page = tab(url)
    assert page.text == Post.objects.get().text != "Abandoned"
    assert "Abandoned" in page.page.select_one(".notice a").text


@pytest.mark.parametrize("field", ["paper", "takeaway", "tags"])
def test_a_draft_needs_no_text(tab, field):
    tab().autosave(**{field: "Goats"})
    assert tab().fields[field] == str(Draft.objects.get()) == "Goats"


def test_discarding_twice_is_once_and_spares_a_text_that_was_not_shown(tab):
    page = tab()
    page.autosave(text="Stub")
    shown, pk = page.fields["stamp"], Draft.objects.get().pk
    page.autosave(text="The long text")
    assert "has changed since" in discard(page, shown).text
    discard(page)
    again = page.client.post(f"/g/lab/drafts/{pk}/discard/", page.fields)
    assert (again.url, drafts()) == ("/g/lab/drafts/", [])


@pytest.mark.parametrize("typed", ["-1", "x", "9" * 15, "9" * 99, "1", "١"])
def test_a_wrong_clock_loses_no_text_and_dates_none_outside_the_pages_life(tab, typed):
    start, page = timezone.now() - timedelta(seconds=1), tab()
    page.deliver(page.fields | {"text": "Sheep", "typed": typed})
    assert start < Draft.objects.get(text="Sheep").saved_at <= timezone.now()


def test_receipts_go_when_their_seals_have_run_out(tab):
    Receipt.objects.create(tab="old", created_at=timezone.now() - timedelta(days=366))
    tab().autosave(text="Sheep")
    assert Receipt.objects.get().draft.text == "Sheep"


@pytest.mark.parametrize("seed", range(5))
def test_in_any_order_each_pages_last_words_are_kept_and_the_very_last_open(tab, wait, seed):
    chance, pages, copies, last = random.Random(seed), [tab(), tab(), tab()], [], {}
    for number in range(8):
        wait()
        page = chance.choice(pages)
        last[page] = f"Text {number}"
        copies += [page.type(text=last[page])] * chance.randint(1, 2)
    chance.shuffle(copies)
    for copy in copies:
        pages[0].deliver(copy)
    assert (tab().text, drafts()) == ("Text 7", sorted(last.values()))


def on_two_devices(tab, url):
    laptop = tab(url)
    laptop.type(text="Hello, @Pat.")
    laptop.autosave()
    return laptop, tab(url)


def count():
    return Post.objects.count() + Comment.objects.count()


new_texts = pytest.mark.parametrize("url", ["commentary", "note", "comment"], indirect=True)


@new_texts
@pytest.mark.parametrize("way", ["at once", "after a save", "after a reload"])
def test_a_draft_on_two_devices_is_published_once(tab, url, peer, deliver, way):
    before, (laptop, phone) = count(), on_two_devices(tab, url)
    first = phone.send()
    if way != "at once":
        assert not laptop.autosave()
    if way == "after a reload":
        laptop = tab(f"{url}?draft={Draft.objects.get().pk}")
    assert laptop.send().url == first.url
    assert (count() - before, len(deliver()), drafts()) == (1, 1, [])


@new_texts
def test_the_second_device_is_shown_a_text_that_was_published_in_other_words(tab, url):
    before, (laptop, phone) = count(), on_two_devices(tab, url)
    first = phone.send(text="Hello again.")
    assert laptop.send().status_code == 409
    assert (
        laptop.page.select_one("[data-rival] a")["href"].replace("?comments=all", "") == first.url
    )
    assert (count() - before, drafts()) == (1, ["Hello, @Pat."])


@pytest.mark.parametrize("audiences", [("group", "public"), ("public", "group")])
@pytest.mark.parametrize("tags", ["", "sheep"])
def test_the_second_device_opens_nothing_up(tab, audiences, tags):
    Group.objects.update(privacy="public")
    laptop, phone = on_two_devices(tab, "/g/lab/write/")
    phone.send(audience=audiences[0])
    laptop.send(audience=audiences[1], tags=tags)
    assert Post.objects.get().audience == "group"


@pytest.mark.parametrize(
    ("url", "name"),
    [("commentary", "takeaway"), ("commentary", "paper"), ("note", "title"), ("note", "tags")],
    indirect=["url"],
)
def test_the_second_device_keeps_details_that_differ_and_posts_nothing(tab, url, name):
    before, (laptop, phone) = count(), on_two_devices(tab, url)
    first = phone.send()
    laptop.autosave(**{name: "Owls at Noon"})
    for _click in range(2):
        assert laptop.send().status_code == 409
        assert laptop.page.select_one("[data-rival] a")["href"] == first.url
    assert (count() - before, Draft.objects.get().details[name]) == (1, "Owls at Noon")


def test_a_form_that_is_sent_again_undoes_no_edit(tab, write_url):
    editor = tab(write_url)
    address, fields = editor.action, editor.fields | {"text": "Hi.", "takeaway": "No.", "tags": "x"}
    first = editor.client.post(address, fields)
    tab(f"{first.url}edit/").send(takeaway="", tags="")
    assert editor.client.post(address, fields).url == first.url
    assert Post.objects.values_list("takeaway", "tags").get() == ("", None)


def test_a_typed_paper_is_no_difference_once_it_is_claimed(tab, write_url):
    laptop = tab(write_url)
    laptop.autosave(text="Hello.", paper="Owls at Noon")
    first = tab(write_url).send()
    laptop.autosave()
    assert tab(f"{write_url}?draft={Draft.objects.get().pk}").send().url == first.url
