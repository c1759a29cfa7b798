"""A reading's claims and commentaries as one viewer sees them, and the parts drawn from them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from posts.models import Kind, Post
from posts.standing import Standing, standings
from readinggroup.groups.models import Member, Step
from readinggroup.groups.viewer import Viewer
from readings.models import Claim, Reading
from readings.papers.matching import near_pairs
from readings.papers.models import Paper

from .drafting import commentaries, gists, remarks, sentences
from .drafting.prose import Cited, Commentary, Prose, Sentence
from .models import Part, Quote, Section


class Week:
    def __init__(self, reading: Reading, viewer: Viewer) -> None:
        self.reading = reading
        self.viewer = viewer

    @cached_property
    def commentaries(self) -> list[Post]:
        posts = Post.objects.visible_to(self.viewer).filter(
            reading=self.reading, kind=Kind.COMMENTARY
        )
        return list(
            posts.select_related("author", "paper").defer("html").order_by("published_at", "pk")
        )

    @cached_property
    def claims(self) -> list[Claim]:
        claims = Claim.objects.visible_to(self.viewer).filter(reading=self.reading)
        return list(claims.select_related("member", "paper").order_by("pk"))

    @cached_property
    def focus_papers(self) -> list[Paper]:
        return self.reading.papers

    @cached_property
    def write_ups(self) -> dict[Paper, list[Post]]:
        """The commentaries on each related paper, the most read first."""
        by_paper = defaultdict(list)
        for post in self.commentaries:
            if paper := self._related_paper(post):
                by_paper[paper].append(post)
        return dict(sorted(by_paper.items(), key=lambda item: -len({p.author_id for p in item[1]})))

    @cached_property
    def readers(self) -> dict[Paper, list[Member]]:
        """Who wrote on or claimed each related paper."""
        readers = {
            paper: [post.author for post in posts] for paper, posts in self.write_ups.items()
        }
        for claim in self.claims:
            if claim.paper not in self.focus_papers:
                readers.setdefault(claim.paper, []).append(claim.member)
        return {paper: list(dict.fromkeys(members)) for paper, members in readers.items()}

    @property
    def near_matches(self) -> list[tuple[Paper, Paper]]:
        """Titles that may be one paper, with the more fully cited of each pair first."""
        return near_pairs(sorted(self.readers, key=lambda paper: -len(paper.byline)))

    @cached_property
    def awaited(self) -> list[Claim]:
        """The claims of those who have no write-up and are not away."""
        unwritten = {
            each.member for each in self._standings if not (each.done_at or each.is_absent)
        }
        return [claim for claim in self.claims if claim.member in unwritten]

    @cached_property
    def owing(self) -> list[Member]:
        return [each.member for each in self._standings if each.is_owed]

    @property
    def silent(self) -> list[Member]:
        """Those who owe a commentary and have not even claimed a paper."""
        claimers = {claim.member for claim in self.claims}
        return [member for member in self.owing if member not in claimers]

    @cached_property
    def _standings(self) -> list[Standing]:
        everyone = standings([self.reading], self.viewer.group.members.current().order_by("name"))
        return [each for each in everyone if each.step == Step.COMMENTARY]

    def parts(self) -> list[Part]:
        """The summary as it would be had the leader touched nothing. None of it is saved."""
        everyone = [self._quote(post, []) for post in self.commentaries]
        return [
            self._part(Section.OPENING, []),
            self._part(Section.OVERVIEW, everyone),
            *self._gists(),
            *self._remarks(),
            *self.questions(),
            *(self._part(Section.AWAITED, [], claim=claim) for claim in self.awaited),
        ]

    def questions(self) -> list[Part]:
        parts = []
        for post, prose in self._prose.items():
            if asked := remarks.questions(prose):
                quote = self._quote(post, asked)
                parts.append(self._part(Section.QUESTION, [quote], commentary=post))
        return parts

    def _gists(self) -> Iterable[Part]:
        for paper, posts in self.write_ups.items():
            chosen = gists.gist([self._prose[post] for post in posts])
            unquoted = {post.pk: post for post in posts}
            quotes = [
                self._quote(unquoted.pop(post_id), [list(run)])
                for post_id, run in groupby(chosen, key=lambda sentence: sentence.post_id)
            ]
            quotes += [self._quote(post, []) for post in unquoted.values()]
            yield self._part(Section.PAPER, quotes, paper=paper)

    def _remarks(self) -> Iterable[Part]:
        said = {post: remarks.remark(prose) for post, prose in self._prose.items()}
        for post in sorted(said, key=lambda post: not remarks.has_doubt(said[post])):
            # Someone who wrote on the focus paper alone is named even with nothing to quote.
            if said[post] or not self._related_paper(post):
                yield self._part(Section.REMARK, [self._quote(post, [said[post]])], commentary=post)

    @cached_property
    def _prose(self) -> dict[Post, Prose]:
        focus_papers = [_cited(paper) for paper in self.focus_papers]
        prose = {}
        for post in self.commentaries:
            paper = self._related_paper(post)
            cited = _cited(paper) if paper else None
            commentary = Commentary(post.pk, post.author.name, post.text, cited, post.takeaway)
            prose[post] = commentaries.read(commentary, focus_papers)
        return prose

    def _related_paper(self, post: Post) -> Paper | None:
        return None if post.paper in self.focus_papers else post.paper

    def _quote(self, post: Post, paragraphs: list[list[Sentence]]) -> Quote:
        text = "\n\n".join(sentences.join([each.text for each in run]) for run in paragraphs)
        return Quote(group_id=post.group_id, post=post, text=text)

    def _part(self, section: Section, quotes: list[Quote], **subject: object) -> Part:
        part = Part(group=self.viewer.group, reading=self.reading, section=section, **subject)
        part.quotes = quotes
        return part


def _cited(paper: Paper) -> Cited:
    return Cited(paper.title, ", ".join(paper.authors), paper.venue)
