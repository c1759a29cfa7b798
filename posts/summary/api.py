from ninja import Router, Schema

from readinggroup.accounts.api import ApiRequest
from readinggroup.addresses import absolute
from readings.api import caller_and_reading

from . import actions
from .draft import Draft
from .drafting import sentences
from .models import Part, Section

router = Router(tags=["Summary"])


class PaperOut(Schema):
    id: int
    title: str
    readers: list[str]
    gist: str


class SaidOut(Schema):
    author: str
    post_id: int
    text: str


class SummaryOut(Schema):
    overview: str
    papers: list[PaperOut]
    remarks: list[SaidOut]
    questions: list[SaidOut]
    no_write_up: list[str]
    same_paper_offers: list[tuple[str, str]]


class PublishedOut(Schema):
    id: int
    url: str


@router.get("readings/{id:reading_id}/summary", response=SummaryOut)
def get_summary(request: ApiRequest, reading_id: int) -> SummaryOut:
    """The current draft, with the leader's edits. For the leader and admins.

    A paper's readers are those who wrote on it or claimed it.
    """
    member, reading = caller_and_reading(request, reading_id, with_papers=True)
    draft = Draft(reading, member)
    kept = draft.kept(with_awaited=False)
    gists = {part.paper: _words(part) for part in kept if part.paper}
    dropped = {part.paper for part in draft.parts if part.is_dropped}
    readers = draft.week.readers
    credited = [part for part in kept if part.quotes]
    return SummaryOut(
        overview=draft.part(Section.OVERVIEW).text or draft.document.overview,
        papers=[
            PaperOut(
                id=paper.pk,
                title=str(paper),
                readers=[each.name for each in readers[paper]],
                gist=gists.get(paper, ""),
            )
            for paper in dict.fromkeys([*gists, *readers])
            if paper in readers and paper not in dropped
        ],
        remarks=[_said(part) for part in credited if part.section == Section.REMARK],
        questions=[_said(part) for part in credited if part.section == Section.QUESTION],
        same_paper_offers=[(str(one), str(other)) for one, other in draft.week.near_matches],
        no_write_up=[each.name for each in dict.fromkeys(c.member for c in draft.week.awaited)],
    )


@router.post("readings/{id:reading_id}/summary", response=PublishedOut)
def publish_summary(
    request: ApiRequest, reading_id: int, name_awaited: bool = False
) -> PublishedOut:
    """Publish the draft as it stands. `name_awaited` names those who have no write-up."""
    member, reading = caller_and_reading(request, reading_id, with_papers=True)
    post = actions.publish_summary(actor=member, reading=reading, name_awaited=name_awaited)
    return PublishedOut(id=post.pk, url=absolute(post.get_absolute_url()))


def _words(part: Part) -> str:
    return part.text or sentences.join([quote.text for quote in part.quotes if quote.text])


def _said(part: Part) -> SaidOut:
    post = part.quotes[0].post
    return SaidOut(author=post.author.name, post_id=post.pk, text=_words(part))
