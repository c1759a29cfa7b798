from collections.abc import Iterable, Iterator
from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from posts.models import Kind, Post
from readinggroup.groups.models import Group, Member
from readinggroup.groups.viewer import Viewer
from readings.papers.forms import PaperField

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
        self.authors = {f"author-{author.pk}": author for author in authors}
        self.members = {str(member.pk): member for member in real_members(group).order_by("name")}
        choices = [(pk, f"{member.name} ({member.email})") for pk, member in self.members.items()]
        for field, author in self.authors.items():
            self.fields[field] = forms.ChoiceField(
                label=author.name, required=False, choices=[("", _("Leave as it is")), *choices]
            )

    def links(self) -> Iterator[tuple[Member, Member]]:
        for field, chosen in self.cleaned_data.items():
            if chosen:
                yield self.authors[field], self.members[chosen]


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

    def rows(self) -> list[tuple[Post, forms.BoundField]]:
        return [(post, self[field]) for field, post in self.posts.items()]

    def kinds(self) -> dict[Post, str]:
        chosen = self.cleaned_data
        return {post: chosen[field] for field, post in self.posts.items() if chosen[field]}
