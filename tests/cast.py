"""Rows for tests to start from, made directly so that no mail is queued. All are invented."""

import secrets
from datetime import timedelta

from django.utils import timezone
from django.utils.text import slugify

from posts.actions.record import record_publishing
from posts.models import Comment, Post
from readinggroup.accounts.models import ApiToken, User, digest_of
from readinggroup.groups.content import Audience
from readinggroup.groups.models import Group, Member, Step
from readings.models import Claim, Reading
from readings.papers.models import Paper
from readings.record import complete_step


def make_group(slug="lab", **fields):
    defaults = {"name": "Language Lab", "time_zone": "America/New_York", "place": "Room 6115"}
    return Group.objects.create(slug=slug, **defaults | fields)


def make_user(name, **fields):
    fields.setdefault("email", f"{slugify(name.split()[0])}@example.org")
    return User.objects.create(name=name, **fields)


def make_member(group, name, **fields):
    user = fields.pop("user", None) or make_user(name)
    defaults = {"email": user.email, "takes_part_from": timezone.now() - timedelta(days=365)}
    return Member.objects.create(group=group, user=user, name=name, **defaults | fields)


def make_token(user):
    token = secrets.token_urlsafe()
    ApiToken.objects.create(user=user, digest=digest_of(token))
    return token


def make_paper(group, title, **fields):
    return Paper.objects.create(group=group, title=title, **fields)


def make_reading(group, title="Counting Sheep with Topic Models", *, days=5, text="", **fields):
    """An announced reading that meets in so many days."""
    meets_at = fields.pop("meets_at", timezone.now() + timedelta(days=days))
    defaults = {
        "audience": Audience.of_schedule(group),
        "status": Reading.Status.ANNOUNCED,
        "announced_at": meets_at - timedelta(days=6),
        "place": group.place,
        "claim_mode": group.claim_mode,
        "commentary_mode": group.commentary_mode,
        "reflection_mode": group.reflection_mode,
        "claim_due": meets_at - timedelta(days=3),
        "commentary_due": meets_at - timedelta(days=1),
        "reflection_due": meets_at + timedelta(days=2),
    }
    reading = _saved(Reading(group=group, meets_at=meets_at, **defaults | fields), text)
    if title:
        reading.focus.create(paper=_paper(group, title))
    return reading


def make_claim(reading, member, paper, text="", **fields):
    group = reading.group
    fields.setdefault("audience", Audience.of_writing(group))
    claim = Claim(group=group, reading=reading, member=member, paper=_paper(group, paper), **fields)
    complete_step(reading, member, Step.CLAIM, at=claim.created_at)
    return _saved(claim, text)


def make_post(author, text="Worth reading twice.", *, reading=None, paper=None, **fields):
    group = author.group
    defaults = {
        "kind": "commentary" if reading else "note",
        "audience": Audience.of_writing(group),
        "published_at": timezone.now(),
        "paper": paper and _paper(group, paper),
    }
    post = Post(group=group, author=author, reading=reading, **defaults | fields)
    if not post.deleted_at:
        record_publishing(post, at=post.published_at)
    return _saved(post, text)


def make_comment(author, on, text="I agree.", **fields):
    fields["post" if isinstance(on, Post) else "reading"] = on
    fields.setdefault("audience", Audience.of_writing(author.group))
    return _saved(Comment(group=author.group, author=author, **fields), text)


def _paper(group, paper):
    if isinstance(paper, Paper):
        return paper
    return group.papers.filter(title=paper).first() or make_paper(group, paper)


def _saved(content, text):
    content.set_text(text)
    content.save()
    return content
