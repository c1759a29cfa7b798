"""Mentions of members: whom they mean, and what their writer is shown."""

from django.utils.translation import gettext as _

from readinggroup import markup
from readinggroup.groups.models import Group, Member
from readinggroup.groups.viewer import Viewer
from readinggroup.markup.mentions import prose_of, unclear_mentions, with_mentions, without_mentions
from readinggroup.markup.names import Person, Roster, find_names

from .models import POST_LENGTH, Comment, Mention, Post
from .models.writing import addresses_of, person_url
from .rewriting import save_unless_edited
from .sheets import Place


def roster_of(group: Group) -> Roster:
    """An imported blog's author who has no address is only a name, and cannot be mentioned."""
    members = group.members.values_list("pk", "name", "removed_at", "email", "user")
    return Roster(
        Person(pk, name, is_present=not removed_at and bool(email or user))
        for pk, name, removed_at, email, user in members
    )


def record_mentions(writing: Post | Comment, *, former_html: str) -> list[int]:
    """Store whom a saved text mentions, and link them. Returns the ids of those who are new."""
    html = without_mentions(writing.html)
    if "@" not in html and "@" not in former_html:
        return []
    earlier = dict(writing.mentions.values_list("name", "member"))
    roster = roster_of(writing.group)
    meanings = roster.meanings(prose_of(html), earlier)
    if meanings != earlier:
        writing.mentions.all().delete()
        for name, member_id in meanings.items():
            writing.mentions.create(name=name, member_id=member_id)
    html = with_mentions(html, addresses_of(meanings, writing.group))
    if html != writing.html:
        writing.html = html
        type(writing).objects.filter(pk=writing.pk).update(html=html)
    # An imported text holds names that were never stored.
    held = {**roster.meanings(prose_of(without_mentions(former_html)), earlier), **earlier}
    return [pk for pk in dict.fromkeys(meanings.values()) if pk and pk not in held.values()]


def preview_for(member: Member, text: str, place: Place | None) -> dict[str, object]:
    """The context of `posts/_preview.html`."""
    html, group = markup.render(text[:POST_LENGTH]), member.group
    unclear = []
    if "@" in html:
        roster, earlier = roster_of(group), {}
        if place and place.is_edit and place.author_id == member.pk:
            stored = Mention.objects.filter(post=place.post_id, comment=place.comment_id)
            earlier = dict(stored.values_list("name", "member"))
        html = with_mentions(html, addresses_of(roster.meanings(prose_of(html), earlier), group))
        for name in unclear_mentions(html):
            handles = roster.handles(like=name.removeprefix("@"))
            unclear.append((name, [(each, person_url(group, pk)) for pk, each in handles.items()]))
    return {"preview": html, "is_plain": markup.is_plain(html), "unclear": unclear}


def names_for(member: Member) -> dict[str, object]:
    """What the editor offers after `@`. A namesake has a number, and a hint of who they are."""
    handles, hints = roster_of(member.group).handles(), {}
    others = member.group.members.reachable().filter(pk__in=handles).exclude(pk=member.pk)
    names = []
    for pk, name in others.order_by("name", "pk").values_list("pk", "name"):
        names.append(handles[pk])
        if handles[pk] != name:
            posts = Post.objects.visible_to(Viewer.of(member)).filter(author=pk)
            latest = posts.order_by("-published_at").first()
            hints[handles[pk]] = _("Wrote “%s”") % latest if latest else _("No posts yet")
    return {"names": names, "hints": hints}


def forget_mentions_of(member: Member, *, stand_in: str) -> None:
    """Take a member's name out of each mention of them, whatever they were called then."""
    texts = member.mentions.select_related("post", "comment")
    for writing in {mention.post or mention.comment for mention in texts}:
        assert writing is not None
        meanings = dict(writing.mentions.values_list("name", "member"))
        text = former_text = writing.text
        for typed in reversed(list(find_names(text, meanings))):
            if meanings[typed.key] == member.pk:
                text = f"{text[: typed.start]}@{stand_in}{text[typed.end :]}"
        writing.set_text(text)
        save_unless_edited(writing, text=former_text)
    member.mentions.all().delete()
