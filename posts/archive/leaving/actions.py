"""Deleting one's own account."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.models import Ticket, User, new_key
from readinggroup.groups.models import Group, Member, RosterChange
from readinggroup.outbox.models import Bounce, Message
from readings.models import Reading
from readings.record import keeping_record

from ..models import BlogImport
from ..moving.erasing import erase_rows
from ..moving.models import Export
from .names import remove_name
from .removing import remove_private_writing, remove_published_writing


def groups_in_sole_charge(user: User) -> QuerySet[Group]:
    """Those that would be left with no admin who has joined."""
    admins = Member.objects.current().filter(group=OuterRef("pk"), is_admin=True).exclude(user=None)
    return Group.objects.filter(
        Exists(admins.filter(user=user)), ~Exists(admins.exclude(user=user))
    ).order_by("name")


def delete_account(*, user: User, remove_writing: bool) -> None:
    """The account goes last, so that its owner can finish a deletion that was cut short."""
    places = _step_down(user)
    stand_in = _("Former member")
    for place in places:
        remove_private_writing(place)
        if remove_writing:
            remove_published_writing(place)
        remove_name(place, user, stand_in=stand_in)
        _forget_blog_names(place)
    with transaction.atomic():
        for place in places:
            _unsign(place, stand_in)
        _forget_mail(user, places)
        user.delete()
    erase_rows(Export.objects.filter(group__in=[place.group_id for place in places]))


@transaction.atomic
def _step_down(user: User) -> list[Member]:
    """Returns their places, with any that waited for them under a proved address."""
    theirs = Q(user=user) | Q(user=None, email=user.email) if user.email else Q(user=user)
    places = Member.objects.filter(theirs)
    # With the groups locked, two admins cannot each leave the other in charge.
    list(Group.objects.select_for_update().filter(pk__in=places.values("group")).order_by("pk"))
    if stranded := list(groups_in_sole_charge(user)):
        raise ValidationError(
            _("You are the only admin of %s. Make someone else an admin, or delete the group.")
            % ", ".join(map(str, stranded))
        )
    places.update(is_admin=False)
    return list(places.select_related("group"))


def _forget_blog_names(place: Member) -> None:
    names = {place.name, *place.blog_names.values_list("name", flat=True)}
    for run in BlogImport.objects.filter(group=place.group):
        authors = run.summary.get("authors", [])
        if names.intersection(authors):
            run.summary["authors"] = [name for name in authors if name not in names]
            run.save(update_fields=["summary"])
            run.delete_file()
    place.blog_names.all().delete()


def _unsign(place: Member, stand_in: str) -> None:
    now = timezone.now()
    with keeping_record(Reading.objects.in_group(place.group), place):
        for traces in (place.absences, place.extensions, place.votes, place.marks, place.drafts):
            traces.all().delete()
    # Pages cache a post or comment, with its author's name, by its version.
    place.posts.update(version=F("version") + 1)
    place.comments.update(version=F("version") + 1)
    place.group.tags.filter(posts=None).delete()
    if not place.removed_at:
        RosterChange.objects.create(
            group=place.group, member=place, by=place, kind=RosterChange.Kind.LEFT
        )
    if place.takes_part:
        place.takes_part_until = now
    place.removed_at = place.removed_at or now
    place.name, place.email, place.user, place.invited_at = stand_in, "", None, None
    place.invitation_key, place.feed_key = new_key(), new_key()
    place.save()


def _forget_mail(user: User, places: list[Member]) -> None:
    """An address that was never proved may be someone else's, and their mail is left alone."""
    theirs = Q(arguments__user_id=user.pk)
    for place in places:
        theirs |= Q(arguments__member_id=place.pk)
    for ticket in user.tickets.all():
        theirs |= Q(arguments__ticket_id=ticket.pk)
    if user.email:
        theirs |= Q(to=user.email)
        Ticket.objects.filter(email=user.email).delete()
    Bounce.objects.filter(address=user.address).delete()
    Message.objects.filter(theirs).delete()
