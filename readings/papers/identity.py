"""One paper, once: finding the paper that a citation means."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from django.db.models import Q

from readinggroup.groups.models import Group

from .citations import Citation
from .matching import KEY_LENGTH, MIN_PREFIX, are_near, likeness, title_key
from .models import Alias, Paper

MAX_CANDIDATES = 300


class Shelf:
    """The group's papers that any of some citations could mean, fetched in two queries."""

    def __init__(self, group: Group, citations: list[Citation], ignoring: Paper | None = None):
        self.by_key: defaultdict[str, list[Paper]] = defaultdict(list)
        keys = {key for citation in citations for key in keys_of(citation)}
        aliases = list(Alias.objects.filter(group=group, key__in=keys).values_list("key", "paper"))
        titles = {title_key(citation.title) for citation in citations} - {""}
        in_group = Paper.objects.in_group(group).order_by("pk")
        papers = {paper.pk: paper for paper in in_group.filter(title_key__in=titles)}
        papers |= in_group.in_bulk({pk for _, pk in aliases} - papers.keys())
        papers.pop(ignoring.pk if ignoring else 0, None)
        for paper in papers.values():
            self.put(paper, Citation(title=paper.title))
        for key, pk in aliases:
            if pk in papers:
                self.by_key[key].append(papers[pk])

    def put(self, paper: Paper, citation: Citation) -> None:
        for key in keys_of(citation):
            self.by_key[key].append(paper)

    def find(self, citation: Citation) -> Paper | None:
        for key in keys_of(citation):
            for paper in self.by_key[key]:
                if _is_same(key.partition(":")[0], citation, paper):
                    return paper
        return None


def _is_same(shared: str, citation: Citation, paper: Paper) -> bool:
    has_other_doi = _differ(
        citation.identifiers.get("doi", ""), Citation(doi=paper.doi).identifiers.get("doi", "")
    )
    has_other_id = has_other_doi or _differ(citation.arxiv_id, paper.arxiv_id)
    has_other_title = _differ(citation.title, paper.title) and not are_near(
        citation.title, paper.title
    )
    match shared:
        case "doi":
            return True
        case "title":  # Many papers are called "Introduction".
            return not has_other_id
        case "url":  # A page can list many papers.
            return not (has_other_id or has_other_title)
        case _:  # Reference managers attach the wrong arXiv id now and then.
            return not (has_other_doi and has_other_title)


def _differ(mine: str, theirs: str) -> bool:
    return bool(mine and theirs) and mine != theirs


def keys_of(citation: Citation) -> list[str]:
    """The surest first."""
    keys = [f"{kind}:{value[:KEY_LENGTH]}" for kind, value in citation.identifiers.items()]
    if citation.title:
        keys.append(f"title:{title_key(citation.title)}")
    if citation.url:
        address = re.sub(r"^https?://(?:www\.)?", "", citation.url).rstrip("/")
        keys.append(f"url:{hashlib.sha256(address.encode()).hexdigest()}")
    return keys


def remember(names: Iterable[tuple[Paper, Citation]]) -> None:
    """Let each citation lead to its paper from now on. A key that is taken stays as it is."""
    Alias.objects.bulk_create(
        [
            Alias(group_id=paper.group_id, paper=paper, key=key)
            for paper, citation in names
            for key in keys_of(citation)
            if key != f"title:{title_key(paper.title)}"
        ],
        ignore_conflicts=True,
    )


def similar_to(group: Group, title: str, *, is_unfinished: bool = False) -> list[Paper]:
    """The nearest few. A title that is still being typed also finds those that contain it."""
    key = title_key(title)
    if len(key) < 4:
        return []
    # A near title has most of these pieces intact, so the database can rule out the rest.
    step = max(len(key) // 4, 3)
    pieces = [
        key[start : start + min(step, MIN_PREFIX)] for start in range(0, len(key) - step + 1, step)
    ]
    overlap = Q(*(Q(title_key__contains=piece) for piece in pieces), _connector=Q.OR)
    papers = Paper.objects.in_group(group)
    # Asked for ids alone, the database reads the index of titles and none of the rows.
    overlapping = Paper.objects.filter(pk__in=papers.filter(overlap).values("pk"))
    candidates = overlapping.order_by("-pk").values_list("pk", "title")[:MAX_CANDIDATES]
    is_begun = is_unfinished and len(key) >= MIN_PREFIX
    near = (
        pk
        for pk, other in sorted(candidates, key=lambda row: -likeness(title, row[1]))
        if are_near(title, other) or (is_begun and key in title_key(other))
    )
    ids = list(islice(near, 4))
    return sorted(papers.filter(pk__in=ids), key=lambda paper: ids.index(paper.pk))
