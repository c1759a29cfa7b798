"""A group in mid-term, with one of everything and a marker in each.

It starts private and is then opened up, through the actions that stamp each item's audience.
"""

from datetime import timedelta
from urllib.parse import quote, urlsplit

from django.core.files.base import ContentFile
from django.utils import timezone

from posts import actions as posts
from posts.actions.drafts import save_draft
from posts.actions.files import upload_file
from posts.archive.blogs.actions import preview_blog
from posts.archive.moving.actions import request_export
from posts.archive.moving.tasks import move_due
from posts.sheets import Place, Sheet
from posts.summary.actions import publish_summary, reword_part
from posts.summary.draft import Draft, fingerprint_of
from readinggroup.accounts.models import Ticket
from readinggroup.groups.actions import change_group
from readinggroup.groups.invitation_links import Route, make_link
from readinggroup.groups.models import JoinLink
from readinggroup.groups.notifications.unsubscribe import link_for
from readinggroup.groups.roster.actions import remove_members
from readinggroup.groups.roster.forms import PreviewForm
from readinggroup.outbox.models import Message
from readings import actions as readings
from readings.models import SwapOffer
from readings.papers.actions import add_paper, attach_pdf
from readings.suggestions.actions import suggest_paper
from tests import cast
from tests.posts.archive.samples import classic, classic_entry

# Every name and title carries this, and no page may hand it to the browser as it is.
HOSTILE = "\"'><xss>"
BLOG = classic(classic_entry(1, title=HOSTILE))


def from_now(**span):
    return timezone.now() + timedelta(**span)


class World:
    def __init__(self, privacy, webhook="https://chat.example.org/xxwebhook"):
        self.privacy, self.ids = privacy, {}
        self.group = cast.make_group(
            name=f"Lab xxgroupname {HOSTILE}",
            description=HOSTILE,
            macros=HOSTILE,
            place=f"Room 6 {HOSTILE} or https://call.example.org/xxplacelink",
            call_url="https://call.example.org/xxcalllink",
            chat_service="slack",
            chat_webhook=webhook,
            post_first=True,
        )
        self._people()
        self._while_private()
        change_group(actor=self.admin, privacy=privacy)
        self._last_week()
        self._this_week()
        self._next_week()
        self._the_members_own()
        self._schedule()
        self._admins_business()
        self._links()
        remove_members(actor=self.admin, members=[self.removed])

    def name(self, **things):
        """Give rows, or keys, the names by which urls.txt knows them."""
        self.ids |= {name: getattr(thing, "pk", thing) for name, thing in things.items()}

    def forget_mail(self):
        """The site's admin sees the outbox's recipients, as the host does."""
        Message.objects.all().delete()

    def _people(self):
        def join(name, email, **fields):
            user = cast.make_user(name, email=email, password="xxpasswordhash")
            fields |= {"user": user, "post_mail": "at_once"}
            return cast.make_member(self.group, f"{name} {HOSTILE}", **fields)

        self.admin = join("Ada", "ada@example.org", is_admin=True, takes_part_from=None)
        self.leader = join("Lee xxleadername", "lee@example.org")
        self.member = join("Mia", "xxmemberaddress@example.org", feed_key="xxfeedkey")
        self.removed = join("Rex", "rex@example.org", feed_key="rexs-key")
        self.peer = join("Pat", "xxpeeraddress@example.org", is_admin=True)
        self.quiet = join("Quin xxquietname", "quin@example.org")
        self.member.user.calendar_key = "xxcalendarkey"
        self.member.user.save()
        self.outsider = cast.make_member(cast.make_group("other"), "Oz", is_admin=True)
        posts.publish_post(actor=self.outsider, kind="note", text="Zebra xxothergroup")
        self.users = {
            "admin": self.admin.user,
            "leader": self.leader.user,
            "member": self.member.user,
            "removed member": self.removed.user,
            "site admin": cast.make_user("Sam", is_site_admin=True),
            "other admin": self.outsider.user,
            "stranger": cast.make_user("Stella"),
        }
        self.name(admin=self.admin)
        self.name(member=self.member, leader=self.leader, peer=self.peer, quiet=self.quiet)
        self.name(feed_key="xxfeedkey", removed_feed_key="rexs-key", calendar_key="xxcalendarkey")

    def _while_private(self):
        old = self._announce("xxoldreading", days=-14)
        readings.claim_paper(
            actor=self.peer, reading=old, paper="Zebra xxoldpaper", remark="Zebra xxoldclaim"
        )
        post = self._post(self.peer, "Zebra xxoldpost")
        posts.add_comment(actor=self.member, on=post, text="Zebra xxoldcomment")
        imported = cast.make_post(self.peer, "Zebra xximported", import_key="entry-1")
        self.name(old_reading=old, old_post=post, imported=imported)

    def _last_week(self):
        """Its summary draws on an open post, and on one that its author kept to the group."""
        past = self._announce("Stripes", days=-7, commentary_due=from_now(days=-8))
        claim = readings.claim_paper(
            actor=self.member, reading=past, paper=f"Open {HOSTILE}", remark="Zebra xxopenclaim"
        )
        link = self._file(self.member, "open_file", "xxopenfile")
        post = self._post(self.member, "Zebra xxhistory", reading=past)
        posts.change_post(
            actor=self.member,
            post=post,
            text=f"Zebra xxopenpost {link} {HOSTILE} @Rex",
            title=HOSTILE,
            takeaway=HOSTILE,
            paper=claim.paper,
            tags=["xxopentag", f"tag{HOSTILE}"],
        )
        posts.pin_post(actor=self.admin, post=post)
        comment = posts.add_comment(actor=self.member, on=post, text="Zebra xxopencomment")
        link = self._file(self.peer, "group_file", "xxgroupfile")
        group_post = self._post(
            self.peer,
            f"Zebra xxgrouppost {link} @Rex @Mia",
            reading=past,
            paper=add_paper(actor=self.peer, paper="Zebra xxgrouppaper"),
            title="Zebra xxgrouptitle",
            takeaway="It finds xxgroupgist.",
            tags=["xxgrouptag"],
            group_only=True,
        )
        posts.pin_post(actor=self.admin, post=group_post)
        posts.add_comment(actor=self.member, on=group_post, text="Zebra xxundergrouppost")
        self._open_summary(past, "Zebra xxopensummary")
        summary = publish_summary(actor=self.leader, reading=past)
        self.name(past=past, claim=claim, post=post, revision=post.revisions.get())
        self.name(comment=comment, group_post=group_post, summary=summary)
        self.post = post

    def _this_week(self):
        """Claims are overdue, and the leader has begun a summary."""
        reading = self._announce("xxfocuspaper", days=2, claim_due=from_now(hours=-1))
        self.group.readings.update(announced_at=from_now(days=-30))
        [paper] = reading.papers
        attach_pdf(actor=self.leader, paper=paper, file=ContentFile(b"%PDF-xxuploadedpaper"))
        self._file(self.peer, "reading_file", "xxreadingfile", reading=reading)
        self._open_summary(reading, "Zebra xxsummarydraft")
        opening = fingerprint_of(Draft(reading, self.leader).part("opening"))
        extension = reading.extensions.create(member=self.peer, step="claim", due=from_now(days=1))
        self.name(reading=reading, paper=paper, opening=opening, extension=extension)
        self.reading = reading

    def _next_week(self):
        """The member has not written, and the leader has published a summary early."""
        later = self._announce("Manes", days=9)
        paper = readings.claim_paper(actor=self.peer, reading=later, paper="Hooves").paper
        link = self._file(self.peer, "held_file", "xxheldfile")
        text = f"Zebra xxheldpost {link} @Mia\n\nWhy do the authors leave out xxheldquestion here?"
        held = self._post(self.peer, text, reading=later, takeaway="It finds xxheldgist.")
        posts.add_comment(actor=self.leader, on=held, text="Zebra xxunderheldpost @Mia")
        cast.make_claim(later, self.quiet, "Tails xxawaited", audience="group")
        summary = publish_summary(
            actor=self.leader, reading=later, name_awaited=True, keep_to_group=True
        )
        self.name(later=later, held_paper=paper, held_post=held, held_summary=summary)

    def _the_members_own(self):
        member = self.member
        sheet = Sheet(Place(member.pk, "note"), {"text": f"Zebra xxdraft {HOSTILE}"})
        stamp = save_draft(actor=member, sheet=sheet).stamp
        trashed = self._post(member, "Zebra xxtrashedpost")
        comment = posts.add_comment(actor=member, on=self.post, text="Zebra xxtrashedcomment")
        removed = self._post(member, "Zebra xxremoved")
        for actor, writing in ((member, trashed), (member, comment), (self.admin, removed)):
            posts.delete_writing(actor=actor, writing=writing)
        self._file(member, "loose_file", "xxloosefile")
        suggestion = suggest_paper(actor=member, paper="Zebra xxsuggestion", reason=HOSTILE)
        suggestion.votes.all().delete()
        self.name(
            draft=member.drafts.get(),
            stamp=stamp,
            seal=quote(sheet.seal),
            trashed=trashed,
            trashed_comment=comment,
            removed=removed,
            unpublished=cast.make_post(member, "Zebra xxunpublished", published_at=None),
            suggestion=suggestion,
            token=member.user.api_tokens.create(name="xxtokenname", digest="-"),
        )

    def _schedule(self):
        def plan(days, **details):
            return readings.plan_reading(actor=self.admin, meets_at=from_now(days=days), **details)

        cancelled = plan(16, leader=self.leader, title=HOSTILE, speaker=HOSTILE, bio=HOSTILE)
        readings.cancel_reading(actor=self.admin, reading=cancelled, reason=HOSTILE)
        offered = plan(30, leader=self.peer, abstract=HOSTILE)
        soon, day = from_now(days=3), from_now(days=60).date()
        self.name(
            cancelled=cancelled,
            offered=offered,
            empty_date=plan(37, leader=self.leader, place="Elsewhere"),
            open_date=plan(23, leader=None),
            swap=SwapOffer.objects.create(offered=offered, wanted=self.reading),
            absence=self.member.absences.create(reading=offered),
            soon=f"{soon:%Y-%m-%dT%H:%M}",
            tomorrow=f"{from_now(hours=20).astimezone(self.group.zone):%Y-%m-%dT%H:%M}",
            day=day.isoformat(),
            year=self.post.published_at.astimezone(self.group.zone).year,
            month=self.post.published_at.astimezone(self.group.zone).month,
        )

    def _admins_business(self):
        self.invited = self.group.members.create(
            name=f"Ivy {HOSTILE}",
            email="xxinvitedaddress@example.org",
            invitation_key="xxinvitationkey",
        )
        applicant = cast.make_user(f"xxapplicant {HOSTILE}")
        JoinLink.objects.create(group=self.group, key="xxjoinkey", expires_at=from_now(days=7))
        run = preview_blog(actor=self.admin, file=ContentFile(BLOG, f"xxblogfile{HOSTILE}"))
        request_export(actor=self.admin)
        move_due()
        self.name(
            invited=self.invited,
            request=self.group.join_requests.create(user=applicant),
            join_key="xxjoinkey",
            roster=quote(PreviewForm.of("new@example.org").data["packed"]),
            **{"import": run},
        )

    def _links(self):
        def token(purpose, **fields):
            ticket = Ticket.objects.create(purpose=purpose, expires_at=from_now(days=1), **fields)
            return ticket.link.split("/")[-2]

        # A link shows its own address, so these lead to a place whose address is no marker.
        place = self.group.members.create(name=f"Lin {HOSTILE}", email="lin@example.org")
        purpose, user = Ticket.Purpose, self.member.user
        self.name(
            sign_in_token=token(purpose.SIGN_IN, email=user.email),
            address_token=token(purpose.NEW_ADDRESS, email="new@example.org", user=user),
            set_up_token=token(purpose.SET_UP),
            mailed_link=urlsplit(make_link(place, Route.MAILED)).path,
            copied_link=urlsplit(make_link(place, Route.COPIED)).path,
            unsubscribe_link=urlsplit(link_for(self.member)).path,
        )

    def _announce(self, title, *, days, **details):
        return readings.announce_reading(
            actor=self.admin,
            leader=self.leader,
            papers=[f"Zebra {title} {HOSTILE}"],
            note=f"Bring xxnote {HOSTILE}",
            meets_at=from_now(days=days),
            **details,
        )

    def _post(self, author, text, reading=None, **details):
        kind = "commentary" if reading else "note"
        return posts.publish_post(actor=author, kind=kind, text=text, reading=reading, **details)

    def _file(self, uploader, name, marker, **owner):
        file = ContentFile(marker.encode(), f"{marker}{HOSTILE}.txt")
        attachment = upload_file(actor=uploader, file=file, **owner)
        if not owner:
            uploader.attachments.filter(pk=attachment.pk).update(audience="public")
        self.name(**{name: attachment.key})
        return f"[A file]({attachment.get_absolute_url()})"

    def _open_summary(self, reading, text):
        seen = fingerprint_of(Draft(reading, self.leader).part("opening"))
        reword_part(actor=self.leader, reading=reading, key="opening", text=text, seen=seen)
