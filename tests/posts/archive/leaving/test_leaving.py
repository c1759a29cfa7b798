import io
import re

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from posts.actions import add_comment, publish_post
from posts.archive.leaving.actions import delete_account
from posts.archive.moving.actions import request_export
from posts.archive.moving.tasks import move_due
from posts.summary.actions import publish_summary
from posts.summary.models import Part
from readinggroup.accounts.actions import request_sign_in_mail
from readinggroup.accounts.models import User
from readinggroup.outbox.models import Bounce
from tests import cast

from ..moving.term import entries_of, exported, imported, stored_files, upload, whole_database

DELETE = "/account/delete/"


@pytest.fixture
def ada(term):
    return term.members.get(name="Ada Admin")


@pytest.fixture
def mia(term, ada):
    """With her name in every place that it can get into."""
    mia, reading = term.members.get(name="Mia Member"), term.readings.get()
    slides = upload(mia, "mia_member.pdf").markdown
    text = f"I am Mia Member (MIA@example.org), on vicunas. {slides}\n\n— Mia"
    publish_post(actor=mia, kind="note", title="Mia Member’s notes", text=text)
    add_comment(actor=ada, on=reading, text="Thanks, @Mia Member and @Mia! Ask mia@example.org.")
    Part.objects.filter(section="opening").update(text="Mia Member read about wool.")
    publish_summary(actor=reading.leader, reading=reading)
    request_sign_in_mail(email=mia.email, destination="/", network="test")
    Bounce.objects.create(address=mia.email, reason="mia@example.org is full")
    cast.make_token(mia.user)
    cast.make_member(cast.make_group("moved-in"), "Mia Member", user=mia.user).group.members.update(
        user=None
    )
    request_export(actor=ada)
    move_due()
    return mia


def test_the_download_has_all_of_ones_own_writing_and_nobody_elses(mia, signed_in):
    entries = entries_of(io.BytesIO(signed_in(mia).get("/account/writing/").getvalue()))
    everything = b"".join(entries.values())
    for own in ("alpacas", "Huacaya", "A classic", "It is short", "PRIVATE draft", "PRIVATE word"):
        assert own.encode() in everything
    for others in ("Which breed", "binned", "section 2", "ada@"):
        assert others.encode() not in everything
    figure = f"files/{mia.attachments.get(name='flock.png').key}-flock.png"
    assert f"lab/{figure}" in entries
    assert f"(../{figure})".encode() in everything


@pytest.mark.parametrize("is_removed", [False, True])
def test_the_download_has_nothing_of_a_group_until_it_is_joined(group, signed_in, is_removed):
    outsider = cast.make_user("Oz Out")
    removed_at = timezone.now() if is_removed else None
    invited = group.members.create(name="Oz", email=outsider.email, removed_at=removed_at)
    cast.make_post(invited, "From the old blog.")
    client = signed_in(outsider)

    def has_the_post():
        entries = entries_of(io.BytesIO(client.get("/account/writing/").getvalue()))
        return b"From the old blog." in b"".join(entries.values())

    assert not has_the_post()
    assert ("Language Lab" in client.get(DELETE).text) != is_removed
    client.get("/g/lab/")
    assert has_the_post() != is_removed


@pytest.mark.parametrize("writing", ["unsigned", "removed"])
def test_afterwards_the_name_and_address_are_nowhere(mia, ada, signed_in_lately, writing):
    reader, client = signed_in_lately(ada), signed_in_lately(mia)
    pages = [post.get_absolute_url() for post in ada.group.posts.published()]
    pages += ["/g/lab/", "/g/lab/posts/", "/g/lab/feed/", "/g/lab/people/", "/g/lab/search/?q=wool"]
    assert "Mia" in "".join(reader.get(page).text for page in pages)

    done = client.post(DELETE, {"writing": writing, "understood": "on"}, follow=True)
    assert "Your account is deleted" in done.text
    assert client.get("/account/").status_code == 302
    assert not re.search(r"\bmia(\b|_)", whole_database(), re.IGNORECASE)
    assert "Mia" not in "".join(reader.get(page).text for page in pages)
    assert not [path for path in stored_files() if "exports" in path.parts]
    assert not re.search("PRIVATE( draft| word| and|.pdf)", whole_database())
    assert ada.comments.count() == 4
    assert (
        "Which breed?" in reader.get(ada.comments.get(text="Which breed?").get_absolute_url()).text
    )
    for words in ("alpaca", "vicuna", "Huacaya", "A classic", "It is short", "flock"):
        assert (words in whole_database()) == (writing == "unsigned")
    assert imported(exported(ada.group)).comments.filter(text="Which breed?").exists()


def test_removing_takes_their_files_and_keeps_replies_to_them(mia, ada):
    tea = mia.comments.get(text="Is there tea?")
    reply = add_comment(actor=ada, on=tea.reading, text="There is.", parent=tea)
    delete_account(user=mia.user, remove_writing=True)
    assert ada.comments.contains(reply)
    assert len(stored_files()) == 2  # The leader's slides, and the paper.


def test_a_chosen_name_cannot_rewrite_what_others_wrote(admin, group):
    prankster = cast.make_member(group, "Topic Models")
    post = cast.make_post(admin, "Topic Models are fun. Mail subtopic@example.org.")
    delete_account(user=prankster.user, remove_writing=True)
    assert admin.posts.get().text == post.text


def test_a_mention_that_may_mean_a_namesake_stays(admin, member):
    cast.make_member(admin.group, "Mia Other", user=cast.make_user("Other"))
    cast.make_post(admin, "Ask @Mia, @Mia Other or @Mia Member.")
    delete_account(user=member.user, remove_writing=False)
    assert admin.posts.get().text == "Ask @Mia, @Mia Other or @Former member."


def test_an_unproved_address_reaches_nothing_of_its_owner(admin, member):
    cast.make_post(member, "Write to mia@example.org.")
    impostor = User.objects.create(unproved_email=member.email, name=member.name)
    before = member.posts.get().text, member.name
    delete_account(user=impostor, remove_writing=True)
    member.refresh_from_db()
    assert (member.posts.get().text, member.name) == before


def test_the_last_admin_is_told_what_to_do_first(admin, member, signed_in):
    assert "Choose another admin" in signed_in(admin).get(DELETE).text
    with pytest.raises(ValidationError, match="only admin of Language Lab"):
        delete_account(user=admin.user, remove_writing=False)
    admin.group.members.update(is_admin=True)
    delete_account(user=admin.user, remove_writing=False)
    assert list(User.objects.all()) == [member.user]


def test_it_takes_a_choice_and_a_recent_sign_in(member, signed_in, signed_in_lately):
    stale = signed_in(member).post(DELETE, {"writing": "removed", "understood": "on"})
    assert stale.url.startswith("/sign-in/")
    assert signed_in_lately(member).post(DELETE, {"understood": "on"}).status_code == 200
    assert User.objects.exists()


def test_a_leader_who_removes_their_writing_takes_their_summary_and_its_draft(term):
    lee = term.members.get(name="Lee Leader")
    delete_account(user=lee.user, remove_writing=True)
    assert not term.parts.exists()
    assert sorted(post.kind for post in term.posts.published()) == ["commentary", "note"]


def test_the_sites_only_admin_is_warned(member, peer, signed_in_lately):
    User.objects.update(is_site_admin=True)
    client, form = signed_in_lately(member), {"writing": "unsigned", "understood": "on"}
    assert "only admin" not in client.get(DELETE).text
    delete_account(user=peer.user, remove_writing=False)

    assert "this site’s only admin" in client.post(DELETE, form).text
    assert User.objects.exists()
    client.post(DELETE, form | {"leaves_no_admin": "on"})
    assert not User.objects.exists()


def test_a_namesake_with_another_surname_keeps_their_name(member, peer):
    post = publish_post(actor=peer, kind="note", text="@Mia Farrow acts. @Mia reads.")
    delete_account(user=member.user, remove_writing=False)
    post.refresh_from_db()
    assert post.text == "@Mia Farrow acts. @Former member reads."
