from typing import Self

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from readinggroup.groups.models import Member, Step

from .readings import Reading


class AbsenceQuerySet(models.QuerySet["Absence"]):
    def skips_of(self, reading: Reading) -> Self:
        """Those for this reading or its day alone. A skip that a meeting leaves keeps its day."""
        return self.filter(Q(reading=reading) | Q(first_day=reading.day, last_day=reading.day))


class Absence(models.Model):
    """A member owes nothing for one reading, or for the meetings within a span of dates."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="absences")
    reading = models.ForeignKey(
        Reading, models.CASCADE, null=True, blank=True, related_name="absences"
    )
    first_day = models.DateField(_("first day"), null=True, blank=True)
    last_day = models.DateField(_("last day"), null=True, blank=True)
    # An admin who undoes an excuse must not undo the member's own word.
    is_own = models.BooleanField(default=False)

    objects = AbsenceQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "reading"], name="absent_once"),
            models.CheckConstraint(
                condition=Q(reading__isnull=False, first_day=None, last_day=None)
                | Q(
                    reading=None,
                    first_day__isnull=False,
                    last_day__isnull=False,
                    first_day__lte=F("last_day"),
                ),
                name="absent_for_a_reading_or_a_span",
            ),
        ]

    def covers(self, reading: Reading) -> bool:
        if self.first_day and self.last_day:
            return self.first_day <= reading.day <= self.last_day
        return self.reading_id == reading.pk


class Extension(models.Model):
    """A later deadline for one member."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="extensions")
    member = models.ForeignKey(Member, models.CASCADE, related_name="extensions")
    step = models.CharField(max_length=10, choices=Step)
    due = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reading", "member", "step"], name="extended_once")
        ]
