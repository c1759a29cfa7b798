"""Several devices, a network that drops, and replies that are slow or lost."""

import pytest
from playwright.sync_api import expect

from posts import actions
from posts.models import Draft, Post
from readinggroup.groups.models import Group
from tests import cast
from tests.site import wait_for

from .forms import Tab, browser_of
from .test_drafts import drafts
from .test_in_a_browser import TEXT, another_tab, box, press, publish, status

pytestmark = pytest.mark.browser

SAVE = "**/write/save/"


def has_no_copies(page):
    wait_for(lambda: page.evaluate("localStorage.length") == 0, "the copies to go")


def type_and_save(page, text):
    box(page).fill(text)
    status(page).to_have_text("Draft saved.")


def type_offline_and_close(page, text):
    page.context.set_offline(True)
    box(page).fill(text)
    status(page).to_contain_text("cannot be reached")
    # A closing tab saves once more, and Chromium may have stopped pretending by then.
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()) }")
    page.close()
    page.context.set_offline(False)


def type_and_miss_the_reply(page, text):
    """As when a tab closes: the site gets the text, and the browser never hears so."""
    page.route(SAVE, lambda route: (route.fetch(), route.abort()))
    box(page).fill(text)
    status(page).to_contain_text("cannot be reached")
    page.close()


def hold(page, pattern):
    """Requests wait in the list that this returns, until the test lets them go."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def first_of(held, page):
    return wait_for(lambda: page.evaluate("1") and held, "the request")[0]


def sign_out(page):
    page.locator(".bar details.menu > summary").last.click()
    press(page, "Sign out")


@pytest.mark.parametrize("fate", ["rewritten", "published", "discarded"])
@pytest.mark.parametrize("leave", [type_and_miss_the_reply, type_offline_and_close])
def test_laptop_phone_laptop(visit, member, write_url, fate, leave):
    laptop = visit(member, write_url)
    type_and_save(laptop, "Old")
    leave(laptop, "Old words")

    phone = visit(member, write_url)
    type_and_save(phone, TEXT)
    if fate == "published":
        publish(phone)
    elif fate == "discarded":
        phone.goto("/g/lab/drafts/")
        phone.get_by_text("Discard", exact=True).click()
        press(phone, "Discard for good")
        expect(phone.get_by_text("waits here")).to_be_visible()

    laptop = another_tab(laptop, write_url)
    has_no_copies(laptop)
    never_arrived = ["Old words"] * (leave is type_offline_and_close)
    assert drafts() == [TEXT] * (fate == "rewritten") + never_arrived
    expect(laptop.get_by_role("link", name="Open it")).to_have_count(len(never_arrived))
    for _load in range(2):
        expect(box(laptop)).to_have_value(TEXT if fate == "rewritten" else "")
        laptop.reload()


def test_a_slow_save_does_not_beat_what_was_typed_while_it_travelled(visit, member, write_url):
    laptop = visit(member, write_url)
    held = hold(laptop, SAVE)
    box(laptop).fill("Old words")
    slow = first_of(held, laptop)
    type_and_save(visit(member, write_url), TEXT)
    slow.continue_()
    expect(laptop.get_by_label("The newer text")).to_have_value(TEXT)
    expect(box(visit(member, write_url))).to_have_value(TEXT)
    assert drafts() == [TEXT, "Old words"]


def test_a_browsers_wrong_clock_does_not_decide_which_text_is_newer(visit, member, write_url):
    laptop = visit(member, "/g/lab/")
    laptop.clock.set_system_time("2040-01-01")
    laptop.goto(write_url)
    type_offline_and_close(laptop, "Old words")
    type_and_save(visit(member, write_url), TEXT)
    has_no_copies(another_tab(laptop, "/account/"))
    expect(box(another_tab(laptop, write_url))).to_have_value(TEXT)


def test_offline_text_is_saved_by_a_page_that_was_open_all_along(visit, member, write_url):
    other = visit(member, "/account/")
    type_offline_and_close(another_tab(other, write_url), TEXT)
    has_no_copies(other)
    assert drafts() == [TEXT]


def test_offline_text_shows_in_drafts_at_the_first_look(visit, member, write_url):
    page = visit(member, write_url)
    type_offline_and_close(page, TEXT)
    expect(another_tab(page, "/g/lab/drafts/").get_by_text(TEXT)).to_be_visible()


def test_signing_out_saves_offline_text_or_else_asks(visit, member, write_url):
    page = visit(member, write_url)
    type_offline_and_close(page, TEXT)
    page.context.route(SAVE, lambda route: route.fulfill(status=503))
    page, asked = another_tab(page, "/g/lab/posts/"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    sign_out(page)
    assert "signing out erases it" in first_of(asked, page)
    assert page.evaluate("localStorage.length") == 1

    page.context.unroute(SAVE)
    press(page, "Sign out")
    page.wait_for_url("**/sign-in/")
    assert (drafts(), len(asked)) == ([TEXT], 1)


def test_text_that_the_site_refuses_to_keep_comes_back_to_its_editor(visit, member, write_url):
    page = visit(member, write_url)
    type_offline_and_close(page, TEXT)
    now = member.group.created_at
    Draft.objects.bulk_create(
        Draft(author=member, kind="note", stamp=n, saved_at=now) for n in range(200)
    )
    page = another_tab(page, write_url)
    expect(box(page)).to_have_value(TEXT)
    status(page).to_contain_text("You have 200 drafts")
    publish(page)
    has_no_copies(page)
    assert Draft.objects.count() == 200


def test_recovered_text_never_lands_on_what_is_being_typed(visit, member, write_url):
    page = visit(member, write_url)
    type_offline_and_close(page, "Old words")
    page = page.context.new_page()
    held = hold(page, SAVE)
    page.goto(write_url)
    recovery = first_of(held, page)
    box(page).fill(TEXT)
    recovery.continue_()
    expect(page.get_by_role("link", name="Open it")).to_be_visible()
    expect(box(page)).to_have_value(TEXT)


def test_a_paper_and_a_takeaway_survive_a_reload(visit, member, write_url):
    page = visit(member, write_url)
    page.get_by_label("Related paper").fill("Goats")
    page.get_by_text("Takeaway, tags and formatting").click()
    page.get_by_label("One-line takeaway").fill("They jump.")
    page.reload()
    has_no_copies(page)
    for each in (page, visit(member, write_url)):
        expect(each.get_by_label("Related paper")).to_have_value("Goats")
        expect(each.get_by_label("One-line takeaway")).to_have_value("They jump.")
        expect(each.get_by_label("One-line takeaway")).to_be_visible()


def test_a_second_draft_is_the_one_that_a_reload_brings_back(visit, member):
    page = visit(member, "/g/lab/write/")
    type_and_save(page, "First")
    page.goto("/g/lab/write/?draft=none")
    type_and_save(page, TEXT)
    page.reload()
    expect(box(page)).to_have_value(TEXT)


def test_an_offline_reply_comes_back_under_its_comment(visit, member, peer):
    post = cast.make_post(peer)
    cast.make_comment(peer, post)
    page = visit(member, post.get_absolute_url())
    page.get_by_role("link", name="Reply").click()
    type_offline_and_close(page, TEXT)
    page = another_tab(page, post.get_absolute_url())
    expect(page.locator(".thread textarea")).to_have_value(TEXT)


def test_an_offline_edit_comes_back_with_the_posts_newer_audience_and_tags(visit, member):
    Group.objects.update(privacy="public")
    post = cast.make_post(member, audience="public")
    url = f"/g/lab/posts/{post.pk}/edit/"
    page = visit(member, url)
    type_offline_and_close(page, TEXT)
    actions.change_post(actor=member, post=post, tags=["sheep"], group_only=True)
    page = another_tab(page, url)
    expect(box(page)).to_have_value(TEXT)
    expect(page.get_by_label("Only members of the group")).to_be_checked()
    expect(page.get_by_label("Tags")).to_have_value("sheep")


def test_a_draft_open_on_two_devices_is_published_once(visit, member, write_url):
    laptop = visit(member, write_url)
    type_and_save(laptop, TEXT)
    publish(visit(member, write_url))
    publish(laptop)
    assert (Post.objects.get().text, drafts()) == (TEXT, [])


def test_a_copy_kept_by_the_first_release_opens(visit, member):
    fields = Tab(browser_of(member), "/g/lab/write/").fields
    copy = {"seal": fields["seal"], "stamp": "", "title": "Idea", "text": TEXT, "base": ""}
    page = visit(member, "/account/")
    name = f"draft:{member.pk}-note-0-0-0:old"
    page.evaluate("([name, copy]) => localStorage[name] = JSON.stringify(copy)", [name, copy])
    page.goto("/g/lab/write/")
    expect(box(page)).to_have_value(TEXT)
    publish(page)
    assert (Post.objects.get().title, drafts()) == ("Idea", [])
