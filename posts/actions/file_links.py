"""Records which texts show which files. Call these in the transaction that saves the text."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.models import Claim, Reading

from ..models import FILE_ADDRESS, Attachment, Comment, FileLink, Post

Text = Post | Comment | Reading | Claim


def link_files_in(text: Text, *, writer: Member) -> None:
    _set_links(text, writer, {(key, None) for key in FILE_ADDRESS.findall(text.text)})


def link_files_in_summary(
    summary: Post, *, writer: Member, passages: Iterable[tuple[str, Sequence[Post]]]
) -> None:
    """`passages` are the texts below the opening words, each with the posts that it draws on."""
    wanted = {
        (key, _source_of(key, sources))
        for text, sources in [(summary.text, ()), *passages]
        for key in FILE_ADDRESS.findall(text)
    }
    _set_links(summary, writer, wanted)


def _source_of(key: str, sources: Sequence[Post]) -> int | None:
    """The post that the file came from, or else the least public."""
    showing = [post for post in sources if post.file_links.filter(attachment__key=key).exists()]
    narrow = [post for post in sources if post.audience == Audience.GROUP]
    return next((post.pk for post in [*showing, *narrow, *sources]), None)


def _set_links(text: Text, writer: Member, wanted: set[tuple[str, int | None]]) -> None:
    """A link stays as it was made, whoever edits the text."""
    links = text.file_links.values_list("attachment__key", "source", "pk")
    stored = {(key, source): pk for key, source, pk in links}
    if dropped := [pk for link, pk in stored.items() if link not in wanted]:
        FileLink.objects.filter(pk__in=dropped).delete()
    if new := wanted - stored.keys():
        _add_links(text, writer, new)
    if text.audience == Audience.GROUP and (keys := {key for key, _source in [*wanted, *stored]}):
        _close_borrowed_links(writer, keys)


def _close_borrowed_links(uploader: Member, keys: set[str]) -> None:
    """Others' links close with the uploader's last public text.

    None opens again, or a text that was public by mistake would leave the file on the web.
    """
    public = FileLink.objects.visible_to(Viewer(uploader.group)).filter(is_borrowed=False)
    FileLink.objects.filter(
        ~Exists(public.filter(attachment=OuterRef("attachment"))),
        attachment__in=uploader.attachments.filter(key__in=keys),
        is_borrowed=True,
    ).update(audience=Audience.GROUP)


def _add_links(text: Text, writer: Member, new: set[tuple[str, int | None]]) -> None:
    """Nobody opens another's file to more people by linking to it."""
    named = Attachment.objects.filter(key__in={key for key, _source in new})
    files = {file.key: file for file in named.visible_to(Viewer.of(writer))}
    public = set(named.visible_to(Viewer(writer.group)).values_list("key", flat=True))
    for key, source in sorted(new, key=str):
        if file := files.get(key):
            is_borrowed = file.uploader_id != writer.pk
            text.file_links.create(
                attachment=file,
                source_id=source,
                is_borrowed=is_borrowed,
                audience=Audience.GROUP if is_borrowed and key not in public else Audience.PUBLIC,
            )
