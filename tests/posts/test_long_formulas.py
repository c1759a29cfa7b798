import pytest
from playwright.sync_api import expect

from tests import cast
from tests.browser import PHONE, axe_violations

pytestmark = pytest.mark.browser

TERMS = " + ".join(f"x_{{{n}}}" for n in range(16))
UNBROKEN = rf"$\left({TERMS}\right)$"
TEXT = (
    f"Short $a_1$, long ${TERMS}$, and unbroken {UNBROKEN} too.\n\n"
    f"- In a list **{UNBROKEN}**\n\n> In a quotation $\\frac{{{TERMS}}}{{2}}$\n\n"
    f"Unreadable $\\unknown{{{'x' * 90}}}$"
)


def page_width(page):
    return page.evaluate("document.documentElement.scrollWidth")


def test_a_long_inline_formula_scrolls_and_widens_no_page(visit, member, reading):
    post = cast.make_post(member, TEXT, reading=reading)
    for path in (reading.get_absolute_url(), "/g/lab/posts/", post.get_absolute_url()):
        page = visit(member, path, viewport=PHONE)
        expect(page.locator(".math.wide")).to_have_count(3)
        assert page_width(page) == PHONE["width"]
    assert axe_violations(page) == []

    short, wide = page.locator(".katex").first, page.locator(".math.wide").first
    size = "formula => getComputedStyle(formula).fontSize"
    assert wide.locator(".katex").evaluate(size) == short.evaluate(size)
    last_term = wide.locator(".katex-html").get_by_text("15")
    expect(last_term).not_to_be_in_viewport()
    wide.evaluate("formula => formula.scrollTo(formula.scrollWidth, 0)")
    expect(last_term).to_be_in_viewport()


def test_a_formula_scrolls_only_while_the_line_is_too_short(visit, member):
    post = cast.make_post(member, r"So $\left(" + " + ".join("abcdefghijklmn") + r"\right)$.")
    page = visit(member, post.get_absolute_url(), viewport=PHONE)
    expect(page.locator(".math.wide")).to_have_count(1)
    page.set_viewport_size({"width": 1000, "height": 700})
    expect(page.locator(".math.wide, .math[tabindex]")).to_have_count(0)
    page.set_viewport_size(PHONE)
    expect(page.locator(".math.wide")).to_have_count(1)


def test_its_source_wraps_without_scripts(visit, member):
    post = cast.make_post(member, TEXT)
    page = visit(member, post.get_absolute_url(), viewport=PHONE, java_script_enabled=False)
    assert page_width(page) == PHONE["width"]
