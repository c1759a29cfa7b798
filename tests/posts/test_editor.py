import pytest

from posts import actions
from posts.models import Post
from readinggroup.groups.models import Group
from tests import cast

from .forms import Tab, browser_of


def test_a_commentary_needs_no_title_name_or_paper(tab, member, reading):
    claim = cast.make_claim(reading, member, "Counting Goats")
    response = tab().send(text="Goats differ.", takeaway="They  jump.")
    post = Post.objects.get()
    assert response.url == post.get_absolute_url()
    assert (post.author, post.paper, post.takeaway) == (member, claim.paper, "They jump.")


def test_a_paper_named_in_the_editor_is_claimed(tab, reading):
    tab().send(text="Goats differ.", paper="Counting Goats")
    assert Post.objects.get().paper == reading.claims.get(paper__title="Counting Goats").paper


def test_someone_with_a_claim_can_write_on_the_focus_paper_alone(tab, member, reading):
    cast.make_claim(reading, member, "Counting Goats")
    tab().send(text="Sheep only.", about="focus")
    assert Post.objects.get().paper is None


def test_a_note_has_a_title_and_tags(tab):
    tab("/g/lab/write/").send(text="Read these.", title="Lecture 2", tags="NLP, #nlp; C, C++,")
    post = Post.objects.get()
    assert (post.kind, post.title) == ("note", "Lecture 2")
    assert sorted(tag.name for tag in post.tags.all()) == ["C", "C++", "NLP"]


def test_only_an_admin_pins(signed_in, admin, member):
    post = cast.make_post(member)
    assert signed_in(member).post(f"/g/lab/posts/{post.pk}/pin/").status_code == 403
    signed_in(admin).post(f"/g/lab/posts/{post.pk}/pin/")
    assert Post.objects.get().is_pinned


def test_the_preview_is_the_real_rendering(tab):
    editor, text = tab(), "Take *$x_1$*\n- and this"
    editor.send(text=text, do="preview")
    assert not Post.objects.exists()
    previewed = editor.response.content.decode()
    editor.send()
    assert Post.objects.get().html in previewed


def test_a_double_click_publishes_once(tab):
    editor = tab()
    editor.autosave(text="Once.")
    assert editor.send().url == editor.send().url
    assert Post.objects.count() == 1


def test_two_posts_with_one_text_have_different_footnote_ids(member):
    first, second = (
        actions.publish_post(actor=member, kind="note", text="A[^1]\n\n[^1]: B") for _ in range(2)
    )
    assert first.html != second.html


@pytest.mark.parametrize(("choice", "audience"), [({}, "public"), ({"audience": "group"}, "group")])
def test_in_a_public_blog_the_author_chooses_who_sees_a_post(tab, choice, audience):
    Group.objects.update(privacy="public")
    editor = tab("/g/lab/write/")
    assert "Anyone on the web" in editor.page.text
    editor.send(text="Hello.", **choice)
    assert Post.objects.get().audience == audience


def test_a_post_stays_private_if_the_group_opens_up_while_it_is_typed(tab):
    editor = tab("/g/lab/write/")
    assert "Only members of the group will see it" in editor.page.text
    editor.autosave(text="Between us.")
    Group.objects.update(privacy="public")
    editor.send()
    assert Post.objects.get().audience == "group"


def test_editing_a_private_post_in_a_public_blog_keeps_it_private(tab, member):
    post = cast.make_post(member)
    Group.objects.update(privacy="public")
    tab(f"/g/lab/posts/{post.pk}/edit/").send(text="Changed.")
    assert Post.objects.values_list("text", "audience").get() == ("Changed.", "group")


def test_an_unpublished_post_is_listed_for_its_author_who_can_publish_it(tab, member, admin):
    post = cast.make_post(member, title="Old draft", published_at=None)
    url = f"/g/lab/posts/{post.pk}/edit/"
    assert Tab(browser_of(admin), url).response.status_code == 404
    assert "Old draft" in tab("/g/lab/drafts/").page.text
    tab(url).send()
    assert Post.objects.published().get() == post
