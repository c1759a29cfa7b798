"""Keeping a member's claims and their commentaries on the same papers."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member, Mode
from readinggroup.search import index
from readings.actions import PaperSource, change_claim, claim_paper
from readings.models import Claim, Reading
from readings.papers.actions import add_paper
from readings.papers.citations import Citation
from readings.papers.models import Paper

from ..models import Kind, Post
from .checks import current_paper
from .saving import update


def claimed_papers(member: Member, reading: Reading) -> list[Paper]:
    """The member's related papers, starting with those that still lack their commentary."""
    claims = Claim.objects.filter(member=member, reading=reading).select_related("paper")
    focus = reading.papers
    papers = [claim.paper for claim in claims.order_by("pk") if claim.paper not in focus]
    if len(papers) > 1:
        own = member.posts.published().filter(reading=reading, kind=Kind.COMMENTARY)
        written = set(own.values_list("paper", flat=True))
        papers.sort(key=lambda paper: paper.pk in written)
    return papers


def commentaries_on(claim: Claim) -> QuerySet[Post]:
    return Post.objects.published().filter(
        author=claim.member_id, reading=claim.reading_id, paper=claim.paper_id, kind=Kind.COMMENTARY
    )


def change_claim_with_commentary(
    *,
    actor: Member,
    claim: Claim,
    paper: PaperSource | None,
    remark: str | None,
    moves_commentary: bool | None,
) -> None:
    """If the claim leaves a paper that its member wrote on, they must say where that goes."""
    written = commentaries_on(claim)

    def follow(new_paper: Paper) -> None:
        if moves_commentary is None and written.exists():
            question = _("You wrote on the earlier paper. Say whether your commentary moves.")
            raise ValidationError({"commentary": question})
        for post in written.select_for_update() if moves_commentary else ():
            post.paper = new_paper
            update(post, "paper")
            index.put(post.search_document())

    change_claim(actor=actor, claim=claim, paper=paper, remark=remark, on_move=follow)


@transaction.atomic
def settle_paper(post: Post, other_paper: Citation | None) -> None:
    """Give the post its paper as that is now, or one that its author typed instead.

    A typed paper is claimed too, where the reading takes claims. It replaces the claim on the
    post's own paper, unless that has a remark or another commentary, which are about that paper.
    """
    actor, reading = post.author, post.reading
    if post.paper_id or other_paper:
        post.group.lock()  # Merging papers waits for this.
    if post.paper_id:
        post.paper = current_paper(post.group, post.paper_id)
    if not (other_paper and reading and post.kind == Kind.COMMENTARY):
        return
    claim = actor.claims.filter(reading=reading, paper=post.paper_id, text="").first()
    if reading.claim_mode == Mode.OFF or reading.is_cancelled:
        post.paper = add_paper(actor=actor, paper=other_paper)
    elif claim and not commentaries_on(claim).exclude(pk=post.pk).exists():
        post.paper = change_claim(actor=actor, claim=claim, paper=other_paper).paper
    else:
        post.paper = claim_paper(actor=actor, reading=reading, paper=other_paper).paper
