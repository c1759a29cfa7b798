"""Writing what is learned about a paper onto it."""

from collections.abc import Collection

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string

from readinggroup.celery import wake
from readinggroup.search import index

from .citations import Citation
from .models import DETAILS, Paper

MAX_AUTHORS = 200
NAME_LENGTH = 300

# Readings and posts show their papers, and live on the floors above this one.
FOLLOW_CHANGE = "posts.pages.papers.upkeep.follow_change"
MERGE = "posts.pages.papers.upkeep.fold"


def fill_gaps(paper: Paper, citation: Citation) -> list[str]:
    """Set the details that the paper lacks and that nobody has corrected, and name them."""
    gaps = [
        name
        for name in DETAILS
        if getattr(citation, name) and not getattr(paper, name) and name not in paper.corrected
    ]
    for name in gaps:
        copy_detail(paper, citation, name)
    return gaps


def copy_detail(paper: Paper, citation: Citation, name: str) -> None:
    value = getattr(citation, name)
    limit = getattr(Paper._meta.get_field(name), "max_length", None)
    if name == "authors":
        paper.has_more_authors = citation.has_more_authors or len(value) > MAX_AUTHORS
        value = [author[:NAME_LENGTH] for author in value[:MAX_AUTHORS]]
    elif limit and len(value) > limit:
        # Prose is still of use when cut short; a link or an identifier is not.
        value = value[: limit - 1] + "…" if name in {"title", "venue", "abstract"} else ""
    setattr(paper, name, value)


def plan_look_up(paper: Paper) -> None:
    is_complete = paper.title and paper.authors and paper.abstract
    if settings.PAPER_LOOKUP and (paper.url or paper.doi or paper.arxiv_id) and not is_complete:
        paper.look_up_at, paper.failed_look_ups = timezone.now(), 0


def start_look_ups(papers: list[Paper]) -> None:
    if any(paper.look_up_at for paper in papers):
        wake("readings.papers.tasks.look_up_due")


def save_changed(paper: Paper) -> None:
    """Save a paper that is already in use, and bring up to date all that shows it."""
    paper.version += 1
    paper.save()
    index.put(paper.search_document())
    import_string(FOLLOW_CHANGE)(paper)


def surviving_a_merge(corrected: Collection[str], *, into: Paper) -> set[str]:
    """The paper that is kept also keeps its title, and its own corrections."""
    return set(corrected) - set(into.corrected) - {"title"}


def merge_twins(older: Paper, newer: Paper) -> Paper:
    """Join two rows that turned out to be one paper. A person's corrections survive."""
    for name in surviving_a_merge(newer.corrected, into=older):
        copy_detail(older, newer.as_citation(), name)
        older.corrected.append(name)
    import_string(MERGE)(keep=older, drop=newer)
    return older
