from collections.abc import Iterable, Iterator
from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from posts.models import Kind, Post
from readinggroup.addresses import ids_among
from readinggroup.groups.models import Group, Member
from readinggroup.groups.viewer import Viewer
from readings.papers.forms import PaperField

from ..models import BlogAuthor
from . import announcements
from .linking import real_members
from .sources.elements import MAX_MEGABYTES


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("The blog’s export"),
        help_text=format_lazy(_("An .xml, .atom or .zip file of up to {} MB."), MAX_MEGABYTES),
    )
    blog = forms.CharField(
        label=_("Blog"),
        help_text=_("Choose the file again, too."),
        required=False,
        max_length=255,
        widget=forms.HiddenInput,
    )

    def ask_which_blog(self, names: list[str]) -> None:
        self.fields["blog"].widget = forms.Select(choices=[(name, name) for name in names])


class LinkForm(forms.Form):
    """One choice for each imported author. None is made ahead, since a link cannot be undone."""

    def __init__(self, data: Any, *, group: Group, authors: Iterable[Member]) -> None:
        super().__init__(data)
        self.group = group
        self.authors = {f"author-{author.pk}": author for author in authors}
        blog_names = group.blog_authors.filter(member__in=self.authors.values())
        self.members = {str(member.pk): member for member in real_members(group).order_by("name")}
        choices = [(pk, f"{member.name} ({member.email})") for pk, member in self.members.items()]
        for field, author in self.authors.items():
            self.fields[field] = forms.ChoiceField(
                label=author.name, required=False, choices=[("", _("Leave as it is")), *choices]
            )
        # A linked author is deleted. Their name on the blog stays, and says who has the writing.
        for name in blog_names:
            self.fields[f"name-{name.member_id}"] = forms.CharField(
                required=False, initial=name.pk, widget=forms.HiddenInput
            )

    @staticmethod
    def authors_in(data: Iterable[str]) -> list[int]:
        return ids_among(*(key.removeprefix("author-") for key in data))

    def links(self) -> Iterator[tuple[Member, Member]]:
        for field, author in self.authors.items():
            if chosen := self.cleaned_data[field]:
                yield author, self.members[chosen]

    def choices_sent(self) -> dict[int, str]:
        """The member chosen for each author, also for authors who have been linked since."""
        sent = {pk: self.data.get(f"author-{pk}") for pk in self.authors_in(self.data)}
        return {pk: chosen for pk, chosen in sent.items() if chosen}

    def linked_otherwise(self) -> list[BlogAuthor]:
        """Those whose writing went to another member than the one that was chosen here."""
        wanted = {
            name: chosen
            for pk, chosen in self.choices_sent().items()
            for name in ids_among(self.data.get(f"name-{pk}", ""))
        }
        names = self.group.blog_authors.filter(pk__in=wanted).select_related("member")
        return [name for name in names if str(name.member_id) != wanted[name.pk]]


class ReadingForm(forms.Form):
    paper = PaperField(label=_("Focus paper"))
    meets_at = forms.DateTimeField(
        label=_("Meeting"),
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
    )

    def __init__(self, data: Any, *, announcement: Post, viewer: Viewer) -> None:
        meets_at = announcements.likely_meeting(announcement)
        super().__init__(data, initial={"meets_at": meets_at})
        self.fields["meets_at"].help_text = _("In %(zone)s time.") % {"zone": viewer.group.zone}
        self.posts = {f"post-{p.pk}": p for p in announcements.posts_after(announcement, viewer)}
        for field, post in self.posts.items():
            self.fields[field] = forms.ChoiceField(
                label=str(post),
                required=False,
                choices=[("", _("Not this reading")), *Kind.choices],
                initial=announcements.likely_kind(post, meets_at),
            )

    def clean(self) -> None:
        chosen = {field for field in self.data if field.startswith("post-") and self.data[field]}
        if chosen - self.posts.keys():
            raise forms.ValidationError(
                _("A post that you chose has since got a reading or been deleted. Check the list.")
            )

    def rows(self) -> list[tuple[Post, forms.BoundField]]:
        return [(post, self[field]) for field, post in self.posts.items()]

    def kinds(self) -> dict[Post, str]:
        chosen = self.cleaned_data
        return {post: chosen[field] for field, post in self.posts.items() if chosen[field]}
