"""The offers to swap that still stand, and how they are put in pages and mail."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from readinggroup.addresses import absolute
from readinggroup.groups.models import Member
from readinggroup.groups.notifications.composers import member_mail
from readinggroup.groups.prepared import prepared
from readinggroup.outbox.messages import Mail
from readinggroup.times import day
from readings.models import Reading, SwapOffer


def offers_in(member: Member) -> QuerySet[SwapOffer]:
    """The group's offers that can still be accepted."""
    coming = Reading.objects.in_group(member.group).coming()
    offers = SwapOffer.objects.filter(offered__in=coming, wanted__in=coming)
    return offers.select_related("offered__leader", "wanted__leader")


def requests_to(member: Member) -> list[tuple[SwapOffer, str]]:
    """The offers that wait for the member's answer, each with its terms."""
    if not _asked_of(member.pk):
        return []
    return [(offer, describe(offer)) for offer in offers_in(member).filter(wanted__leader=member)]


@prepared
def _asked_of(member_id: int) -> QuerySet[SwapOffer]:
    """This week's page asks on every visit, and there is seldom one."""
    return SwapOffer.objects.filter(wanted__leader=member_id)[:1]


@member_mail("swap_request")
def swap_request(member: Member, *, offer_id: int) -> Mail:
    offer = offers_in(member).get(pk=offer_id, wanted__leader=member)
    words = {"name": offer.offered.leader, "day": day(offer.wanted.meets_at)}
    subject = _("%(name)s asks to swap for %(day)s") % words
    return _mail(member, subject, describe(offer), _("Answer"))


@member_mail("swap_declined")
def swap_declined(member: Member, *, reading_id: int) -> Mail:
    reading = Reading.objects.held().coming().get(pk=reading_id, leader=member)
    text = _("Your swap was declined, so you still lead on %(day)s.") % {
        "day": day(reading.meets_at)
    }
    return _mail(member, _("Your swap was declined"), text, _("See the schedule"))


def describe(offer: SwapOffer) -> str:
    """The offer, as put to the leader who is asked."""
    words = {
        "name": offer.offered.leader,
        "yours": day(offer.wanted.meets_at),
        "theirs": day(offer.offered.meets_at),
    }
    text = _("%(name)s would lead on %(yours)s, and you on %(theirs)s.") % words
    if not (offer.offered.has_subject or offer.wanted.has_subject):
        return text
    papers = (
        _("Papers go with their leaders.") if offer.with_papers else _("Papers keep their dates.")
    )
    return f"{text} {papers}"


def _mail(member: Member, subject: str, text: str, action_label: str) -> Mail:
    url = absolute(reverse("readings:schedule", args=[member.group.slug]))
    context = {"text": text, "action_url": url, "action_label": action_label}
    return Mail(subject, "readings/mail/short", context)
