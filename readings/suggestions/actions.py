from dataclasses import dataclass, field, replace

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member
from readinggroup.groups.viewer import authorise

from ..models import FocusPaper, Reading
from ..papers.actions import add_paper, add_papers
from ..papers.citations import Citation, Entry, count_entries, read_bibliography
from ..papers.citations.record import one_line
from ..papers.models import Paper
from .models import REASON_LENGTH, Suggestion, Vote

MAX_ENTRIES = 2000


@dataclass
class Report:
    added: int = 0
    skipped: list[Entry] = field(default_factory=list)


@transaction.atomic
def suggest_paper(*, actor: Member, paper: str | Citation | Paper, reason: str = "") -> Suggestion:
    """Suggesting counts as a vote, also for a paper that someone else suggested first."""
    reason = one_line(reason)
    if len(reason) > REASON_LENGTH:
        raise ValidationError(
            {"reason": _("Say why in up to %(limit)d characters.") % {"limit": REASON_LENGTH}}
        )
    paper = add_paper(actor=actor, paper=paper)
    # One that was taken up long ago starts afresh.
    made = Suggestion.objects.filter(paper=paper)
    made.exclude(pk__in=made.waiting()).filter(
        paper__focus__reading__meets_at__lt=timezone.now()
    ).delete()
    suggestion, is_new = Suggestion.objects.get_or_create(
        paper=paper, defaults={"group": actor.group, "member": actor, "reason": reason}
    )
    if not made.waiting().exists():
        raise ValidationError({"paper": _("That paper is on the schedule already.")})
    if not is_new and reason not in suggestion.reason:
        suggestion.reason = f"{suggestion.reason}\n{reason}".strip()
        suggestion.save(update_fields=["reason"])
    set_vote(actor=actor, suggestion=suggestion, is_for=True)
    return suggestion


def set_vote(*, actor: Member, suggestion: Suggestion, is_for: bool) -> None:
    authorise(actor, suggestion)
    if is_for:
        Vote.objects.get_or_create(suggestion=suggestion, member=actor)
    else:
        suggestion.votes.filter(member=actor).delete()


def remove_suggestion(*, actor: Member, suggestion: Suggestion) -> None:
    authorise(actor, suggestion)
    if not suggestion.can_be_removed_by(actor):
        raise PermissionDenied(_("Only whoever suggested it, or an admin, can remove it."))
    suggestion.delete()


def import_suggestions(*, actor: Member, text: str) -> Report:
    """Suggest each sound entry of a bibliography. Importing it again adds nothing."""
    authorise(actor)
    if (count := count_entries(text)) > MAX_ENTRIES:
        raise ValidationError(
            _("That file has %(count)d entries. Split it into files of up to %(limit)d.")
            % {"count": count, "limit": MAX_ENTRIES}
        )
    entries = read_bibliography(text)
    if not entries:
        raise ValidationError(
            _("No entry was found. Export from your reference manager as BibTeX or RIS.")
        )
    report = Report()
    sound = []
    for entry in entries:
        if entry.citation and (entry.citation.title or entry.citation.url):
            sound.append((entry, entry.citation))
        else:
            report.skipped.append(
                replace(entry, problem=entry.problem or _("It has no title, DOI or link."))
            )

    with transaction.atomic():
        papers = add_papers(actor=actor, papers=[citation for _entry, citation in sound])
        taken = _reasons_to_skip(actor)
        new = []
        for (entry, _citation), paper in zip(sound, papers, strict=True):
            if paper.pk in taken:
                report.skipped.append(replace(entry, label=str(paper), problem=taken[paper.pk]))
            else:
                new.append(Suggestion(group=actor.group, member=actor, paper=paper))
                taken[paper.pk] = _("It repeats the entry on line %(line)d.") % {"line": entry.line}
        report.added = len(Suggestion.objects.bulk_create(new))
    report.skipped.sort(key=lambda entry: entry.line)
    return report


def _reasons_to_skip(actor: Member) -> dict[int, str]:
    suggested = Suggestion.objects.filter(group=actor.group).values_list("paper", flat=True)
    focus = FocusPaper.objects.filter(reading__group=actor.group).exclude(
        reading__status=Reading.Status.CANCELLED
    )
    return dict.fromkeys(suggested, _("It is suggested already.")) | dict.fromkeys(
        focus.values_list("paper", flat=True), _("It is the focus paper of a reading.")
    )
