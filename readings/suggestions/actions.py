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
    suggestion, _is_new = Suggestion.objects.update_or_create(
        paper=paper,
        defaults={"removed_at": None},
        create_defaults={"group": actor.group, "member": actor},
    )
    if not made.waiting().exists():
        raise ValidationError({"paper": _("That paper is on the schedule already.")})
    own_reasons = suggestion.reasons.filter(member=actor)
    if reason and not own_reasons.filter(text=reason).exists():
        own_reasons.delete()
        suggestion.reasons.create(member=actor, text=reason)
    set_vote(actor=actor, suggestion=suggestion, is_for=True)
    return suggestion


def set_vote(*, actor: Member, suggestion: Suggestion, is_for: bool) -> None:
    authorise(actor, suggestion)
    if is_for:
        Vote.objects.get_or_create(suggestion=suggestion, member=actor)
    else:
        suggestion.votes.filter(member=actor).delete()


@transaction.atomic
def withdraw_suggestion(*, actor: Member, suggestion: Suggestion) -> bool:
    """Take back one's own vote and reason. True if it stays, because others have backed it."""
    authorise(actor, suggestion)
    if suggestion.member_id != actor.pk:
        raise PermissionDenied(_("Only whoever suggested it can withdraw it."))
    actor.group.lock()
    suggestion.votes.filter(member=actor).delete()
    suggestion.reasons.filter(member=actor).delete()
    if suggestion.votes.exists() or suggestion.reasons.exists():
        Suggestion.objects.filter(pk=suggestion.pk).update(member=None)
        return True
    suggestion.delete()
    return False


def set_removed(*, actor: Member, suggestion: Suggestion, is_removed: bool) -> None:
    """Take it off the list, or put it back with its votes."""
    authorise(actor, suggestion, admin=True)
    unchanged = Suggestion.objects.filter(pk=suggestion.pk, removed_at__isnull=is_removed)
    unchanged.update(removed_at=timezone.now() if is_removed else None)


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
    suggested = Suggestion.objects.filter(group=actor.group).values_list("paper", "removed_at")
    focus = FocusPaper.objects.filter(reading__group=actor.group).exclude(
        reading__status=Reading.Status.CANCELLED
    )
    return {
        paper: _("An admin removed it.") if removed_at else _("It is suggested already.")
        for paper, removed_at in suggested
    } | dict.fromkeys(
        focus.values_list("paper", flat=True), _("It is the focus paper of a reading.")
    )
