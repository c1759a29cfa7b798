from datetime import time, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from readinggroup.accounts.models import NAME_LENGTH, User, new_key
from readinggroup.addresses import absolute, labelled
from readinggroup.zones import validate_zone

PLACE_LENGTH = 200
URL_LENGTH = 2000
MOST_BEST_WEEKS = 100


def _between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def stand_in_name(email: str) -> str:
    return email.partition("@")[0][:NAME_LENGTH]


class Step(models.TextChoices):
    CLAIM = "claim", _("Claim")
    COMMENTARY = "commentary", _("Commentary")
    REFLECTION = "reflection", _("Reflection")


class Mode(models.TextChoices):
    OFF = "off", _("Off")
    OPTIONAL = "optional", _("Optional")
    EXPECTED = "expected", _("Expected")


class Privacy(models.TextChoices):
    PRIVATE = "private", _("Private")
    SCHEDULE = "schedule", _("The schedule is public")
    PUBLIC = "public", _("A public blog")


class Steps(models.Model):
    """Which steps are asked for. A reading copies them, so the group can't rewrite its past."""

    claim_mode = models.CharField(_("claim"), max_length=8, choices=Mode, default=Mode.EXPECTED)
    commentary_mode = models.CharField(
        _("commentary"), max_length=8, choices=Mode, default=Mode.EXPECTED
    )
    reflection_mode = models.CharField(
        _("reflection"), max_length=8, choices=Mode, default=Mode.OPTIONAL
    )

    class Meta:
        abstract = True

    def mode(self, step: Step) -> Mode:
        return Mode(getattr(self, f"{step}_mode"))

    @property
    def steps(self) -> list[Step]:
        """The steps that are not off. A journal club has none."""
        return [step for step in Step if self.mode(step) != Mode.OFF]

    @property
    def expected_steps(self) -> list[Step]:
        return [step for step in Step if self.mode(step) == Mode.EXPECTED]


class Group(Steps):
    slug = models.SlugField(_("short name"), unique=True)
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    description = models.TextField(_("description"), max_length=1000, blank=True)
    privacy = models.CharField(_("privacy"), max_length=8, choices=Privacy, default=Privacy.PRIVATE)

    time_zone = models.CharField(
        _("time zone"), max_length=64, default="UTC", validators=[validate_zone]
    )
    weekday = models.PositiveSmallIntegerField(_("weekday"), choices=WEEKDAYS, default=3)
    hour = models.TimeField(_("hour"), default=time(16))
    minutes = models.PositiveSmallIntegerField(
        _("length in minutes"), default=60, validators=_between(5, 1440)
    )
    place = models.CharField(_("place"), max_length=PLACE_LENGTH, blank=True)
    call_url = models.URLField(
        _("video-call link"),
        max_length=URL_LENGTH,
        blank=True,
        validators=[URLValidator(["http", "https"])],
    )

    claim_days_before = models.PositiveSmallIntegerField(default=3, validators=_between(1, 60))
    commentary_days_before = models.PositiveSmallIntegerField(default=1, validators=_between(1, 60))
    reflection_days_after = models.PositiveSmallIntegerField(default=2, validators=_between(0, 60))
    reminder_hours = models.PositiveSmallIntegerField(default=12, validators=_between(1, 168))

    members_take_dates = models.BooleanField(default=True)
    post_first = models.BooleanField(default=False)
    best_weeks = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=_between(1, MOST_BEST_WEEKS)
    )
    macros = models.TextField(_("maths macros"), max_length=10_000, blank=True)
    chat_service = models.CharField(max_length=12, blank=True)
    chat_webhook = models.URLField(max_length=URL_LENGTH, blank=True)
    # Keys the hashes of earlier addresses, which must outlast the site's secret and a move.
    address_key = models.CharField(max_length=32, default=new_key)

    created_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("pages:this_week", args=[self.slug])

    @property
    def reminder_notice(self) -> timedelta:
        return timedelta(hours=self.reminder_hours)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def lock(self) -> None:
        """Until this transaction ends, whoever else locks the group waits. Readers never do."""
        Group.objects.select_for_update(no_key=True).values("pk").get(pk=self.pk)


class MemberQuerySet(models.QuerySet["Member"]):
    def current(self) -> Self:
        return self.filter(removed_at=None)

    def open_to(self, user: User) -> Self:
        """The user's places, and those that wait for them under their proved address."""
        waiting = Q(email=user.email, user__email=None) if user.email else Q()
        return self.current().filter(Q(user=user) | waiting)

    def ever_of(self, user: User) -> Self:
        """Every member that the user is or has been."""
        return self.filter(Q(user=user) | Q(former_user=user))

    def reachable(self) -> Self:
        """Those who may be mailed: they have joined, or have been invited to."""
        return self.current().exclude(email="").exclude(user=None, invited_at=None)


class Member(models.Model):
    class PostMail(models.TextChoices):
        AT_ONCE = "at_once", _("At once")
        DAILY = "daily", _("In a daily digest")
        NEVER = "never", _("Never")

    group = models.ForeignKey(Group, models.CASCADE, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="members"
    )
    # Whose this member was, before another member of the group turned out to be them too.
    former_user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    email = models.EmailField(_("address"), blank=True, db_index=True)

    is_admin = models.BooleanField(default=False)
    takes_part_from = models.DateTimeField(null=True, blank=True)
    takes_part_until = models.DateTimeField(null=True, blank=True)
    invited_at = models.DateTimeField(null=True, blank=True)
    # Invitation links are signed with this, so a new one ends all that are out.
    invitation_key = models.CharField(max_length=32, default=new_key)
    removed_at = models.DateTimeField(null=True, blank=True)

    gets_mail = models.BooleanField(default=True)
    post_mail = models.CharField(max_length=8, choices=PostMail, default=PostMail.DAILY)
    feed_key = models.CharField(max_length=32, unique=True, default=new_key)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "user"], name="one_place_per_user"),
            models.UniqueConstraint(
                fields=["group", "email"], condition=~Q(email=""), name="one_place_per_address"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("pages:person", args=[self.group.slug, self.labelled_id])

    @property
    def labelled_id(self) -> str:
        return labelled(self.pk, self.name)

    @property
    def takes_part(self) -> bool:
        return self.takes_part_from is not None and self.takes_part_until is None

    @property
    def has_own_name(self) -> bool:
        """False while the first part of the address stands in for a name."""
        return self.name != stand_in_name(self.email)

    @property
    def zone(self) -> ZoneInfo:
        """The zone in which this member reads times."""
        return ZoneInfo((self.user and self.user.time_zone) or self.group.time_zone)


class AddressHash(models.Model):
    """The keyed hash of an address that a member had, so that an old list changes nothing."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="address_hashes")
    # None once the account is deleted, so that a guessed address names no unsigned writing.
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="address_hashes")
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "digest"], name="one_holder_per_address")
        ]


class RosterChange(models.Model):
    """A line in the log that admins keep of each other."""

    class Kind(models.TextChoices):
        MADE_ADMIN = "made_admin", _("became an admin")
        NO_LONGER_ADMIN = "no_longer_admin", _("is no longer an admin")
        TAKES_PART = "takes_part", _("takes part")
        LISTENS = "listens", _("no longer takes part")
        REMOVED = "removed", _("was removed")
        LEFT = "left", _("left")
        RESTORED = "restored", _("was brought back")
        JOINED = "joined", _("came in by the join link")

    group = models.ForeignKey(Group, models.CASCADE, related_name="roster_changes")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind)
    made_at = models.DateTimeField(default=timezone.now)


class JoinLinkQuerySet(models.QuerySet["JoinLink"]):
    def live(self) -> Self:
        return self.filter(expires_at__gt=timezone.now(), group__archived_at=None)


class JoinLink(models.Model):
    group = models.OneToOneField(Group, models.CASCADE, related_name="join_link")
    key = models.CharField(max_length=32, unique=True, default=new_key)
    needs_approval = models.BooleanField(default=True)
    expires_at = models.DateTimeField()

    objects = JoinLinkQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("groups:join", args=[self.key])

    @property
    def url(self) -> str:
        return absolute(self.get_absolute_url())


class JoinRequest(models.Model):
    """Someone who used the join link and waits for an admin. They are not yet a member."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="join_requests")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="join_requests")
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "user"], name="one_request_per_user")
        ]


class DeclinedRequest(models.Model):
    """An admin's answer, kept to be shown to someone whom no mail may reach."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="declined_requests")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="declined_requests"
    )
    declined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "user"], name="one_answer_per_user")
        ]
