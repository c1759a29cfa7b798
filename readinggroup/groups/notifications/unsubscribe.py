"""Links that stop a member's mail without signing in. They can do nothing else."""

from django.core import signing
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from readinggroup.addresses import absolute

from ..models import Member

POSTS = "posts"


def _signer() -> signing.Signer:
    return signing.Signer(salt="unsubscribe", sep=".")


def link_for(member: Member, topic: str = "") -> str:
    token = _signer().sign(f"{member.pk}-{topic}")
    return absolute(reverse("notifications:unsubscribe", args=[token]))


def read_token(token: str) -> tuple[Member, str]:
    """The member, and the topic of the mail that carried the link."""
    try:
        member_id, _, topic = _signer().unsign(token).partition("-")
    except signing.BadSignature:
        raise Http404 from None
    return get_object_or_404(Member.objects.select_related("group"), pk=member_id), topic
