from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema

from readinggroup.addresses import absolute
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from . import actions
from .draft import Draft
from .drafting import sentences
from .models import Part, Section

router = Router(tags=["summary"])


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
def get_summary(request: HttpRequest, reading_id: int) -> SummaryOut:
    """The current draft, with the leader's edits. For the leader and admins.

    A paper's readers are those who wrote on it or claimed it.
    """
    draft = Draft(*_find(request, reading_id))
    kept = draft.kept(with_awaited=False)
    gists = {part.paper: _words(part) for part in kept if part.paper}
    dropped = {part.paper for part in draft.parts if part.is_dropped}
    readers = draft.week.readers
    return SummaryOut(
        overview=draft.part(Section.OVERVIEW).text or draft.document.overview,
        papers=[
            PaperOut(
                id=paper.pk,
                title=str(paper),
                readers=[member.name for member in readers[paper]],
                gist=gists.get(paper, ""),
            )
            for paper in dict.fromkeys([*gists, *readers])
            if paper in readers and paper not in dropped
        ],
        remarks=[_said(part) for part in kept if part.section == Section.REMARK],
        questions=[_said(part) for part in kept if part.section == Section.QUESTION],
        same_paper_offers=[(str(one), str(other)) for one, other in draft.week.near_matches],
        no_write_up=[member.name for member in dict.fromkeys(c.member for c in draft.week.awaited)],
    )


@router.post("readings/{id:reading_id}/summary", response=PublishedOut)
def publish_summary(
    request: HttpRequest, reading_id: int, name_awaited: bool = False
) -> PublishedOut:
    """Publish the draft as it stands. `name_awaited` names those who have no write-up."""
    reading, member = _find(request, reading_id)
    post = actions.publish_summary(actor=member, reading=reading, name_awaited=name_awaited)
    return PublishedOut(id=post.pk, url=absolute(post.get_absolute_url()))


def _find(request: HttpRequest, reading_id: int) -> tuple[Reading, Member]:
    viewer = Viewer.find(request.auth, readings=reading_id)  # type: ignore[attr-defined]
    reading = get_object_or_404(Reading.objects.visible_to(viewer).with_papers(), pk=reading_id)
    return reading, viewer.require_member()


def _words(part: Part) -> str:
    return part.text or sentences.join([quote.text for quote in part.quotes if quote.text])


def _said(part: Part) -> SaidOut:
    post = part.quotes[0].post
    return SaidOut(author=post.author.name, post_id=post.pk, text=_words(part))
