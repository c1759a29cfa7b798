"""Parts written out, as HTML and as Markdown. Names and titles are always today's."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import groupby

from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from posts.models import Post
from readinggroup import markup
from readinggroup.addresses import absolute
from readinggroup.groups.models import Group

from .models import Part, Quote, Section

_MARKDOWN_SIGN = re.compile(r"([\\`*_\[\]])")
# The leader's page shows the same few hundred short quotes after every click.
_render = lru_cache(maxsize=1000)(markup.render)


class Document:
    def __init__(self, group: Group, focus_titles: list[str], parts: list[Part]) -> None:
        self.group = group
        self.focus_titles = focus_titles
        self.parts = parts
        self._paths: dict[int, str] = {}

    def html(self) -> SafeString:
        blocks = []
        for heading, parts in self._sections():
            if heading:
                blocks.append(f"<h3>{escape(heading)}</h3>")
            blocks += map(self.part_html, parts)
        return mark_safe("\n".join(blocks))

    def markdown(self) -> str:
        blocks = []
        for heading, parts in self._sections():
            if heading:
                blocks.append(f"## {heading}")
            blocks += map(self._part_markdown, parts)
        return "\n\n".join(filter(None, blocks))

    def part_html(self, part: Part) -> SafeString:
        if line := self._line(part):
            return format_html("<p>{}</p>", line)
        passages = _passages(part)
        blocks = []
        if part.paper:
            readers = _read_by(self._links(_one_each(part.quotes)))
            details = " · ".join(filter(None, [escape(part.paper.byline), readers]))
            blocks.append(
                f"<p><b><bdi>{escape(part.paper)}</bdi></b><br><small>{details}</small></p>"
            )
        for words, credited in passages:
            html = words.html
            if credited:
                # The credit closes the last paragraph, or stands alone after anything else.
                start = html.removesuffix("</p>") if html.endswith("</p>") else f"{html}<p>"
                html = f"{start} <small>—&nbsp;{self._links(credited)}</small></p>"
            blocks.append(html)
        return mark_safe("\n".join(blocks))

    @cached_property
    def overview(self) -> str:
        """Counts only what the summary shows, so that it gives nothing else away."""
        shown = [part for part in self.parts if part.section != Section.OVERVIEW]
        people = len({quote.post.author_id for part in shown for quote in part.quotes})
        readers = [len({q.post.author_id for q in part.quotes}) for part in shown if part.paper]
        shared = sum(count > 1 for count in readers)
        lines = [_("The focus paper is “%s”.") % paper for paper in self.focus_titles]
        if len(lines) > 1:
            lines = [_("The focus papers are %s.") % ", ".join(f"“{p}”" for p in self.focus_titles)]
        counts = {
            "people": ngettext("%d person", "%d people", people) % people,
            "papers": ngettext("%d related paper", "%d related papers", len(readers))
            % len(readers),
        }
        line = (
            _("%(people)s wrote this week, on %(papers)s.")
            if readers
            else _("%(people)s wrote this week.")
        )
        if people:
            lines.append(line % counts)
        if shared:
            overlap = ngettext(
                "%d paper had more than one reader.", "%d papers had more than one reader.", shared
            )
            lines.append(overlap % shared)
        elif len(readers) > 1:
            lines.append(_("No two wrote on the same one."))
        return " ".join(lines)

    def _sections(self) -> Iterable[tuple[str, Iterable[Part]]]:
        for section, parts in groupby(self.parts, key=lambda part: Section(part.section)):
            yield "" if section == Section.OVERVIEW else str(section.label), parts

    def _line(self, part: Part) -> str:
        """The two kinds of part that the product words itself."""
        if part.claim:
            names = {"name": part.claim.member, "paper": part.claim.paper}
            return _("We look forward to hearing from %(name)s about “%(paper)s”.") % names
        return self.overview if part.section == Section.OVERVIEW and not part.text else ""

    def _part_markdown(self, part: Part) -> str:
        if line := self._line(part):
            return escape_markdown(line)
        blocks = []
        if part.paper:
            readers = _read_by(self._markdown_links(_one_each(part.quotes)))
            details = " · ".join(filter(None, [escape_markdown(part.paper.byline), readers]))
            blocks += [f"### {escape_markdown(str(part.paper))}", details]
        for words, credited in _passages(part):
            gap = "\n\n" if "\n" in part.text else " "
            blocks.append(
                f"{words.text}{gap}— {self._markdown_links(credited)}" if credited else words.text
            )
        return "\n\n".join(blocks)

    def _links(self, quotes: list[Quote]) -> str:
        return ", ".join(
            f'<a href="{self._path(quote.post)}"><bdi>{escape(quote.post.author.name)}</bdi></a>'
            for quote in quotes
        )

    def _markdown_links(self, quotes: list[Quote]) -> str:
        return ", ".join(
            f"[{escape_markdown(quote.post.author.name)}]({absolute(self._path(quote.post))})"
            for quote in quotes
        )

    def _path(self, post: Post) -> str:
        # Reversing is the dearest step here, and a post is linked several times.
        if post.pk not in self._paths:
            self._paths[post.pk] = reverse("pages:post", args=[self.group.slug, post.labelled_id])
        return self._paths[post.pk]


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\1", text).replace("<", "&lt;")


def render_quotes(quotes: Iterable[Quote]) -> None:
    """Fresh quotes have no HTML yet, since the API and most actions need none."""
    for quote in quotes:
        if not quote.html:
            quote.html = _render(quote.text)
            quote.renderer_version = markup.version_of(quote.html)
            if markup.is_plain(quote.html):
                _render.cache_clear()  # Or one time-out would be remembered.


def _read_by(names: str) -> str:
    return names and _("Read by %(names)s") % {"names": names}


def _one_each(quotes: list[Quote]) -> list[Quote]:
    return list({quote.post.author_id: quote for quote in quotes}.values())


def _passages(part: Part) -> list[tuple[Part | Quote, list[Quote]]]:
    """Each run of words, and whom to credit after it. A paper's heading names its readers."""
    if part.section == Section.OVERVIEW:
        return [(part, [])] if part.text else []
    if part.text:
        return [(part, [] if part.paper else part.quotes)]
    if not part.paper:
        return [(quote, [quote]) for quote in part.quotes]
    return [(quote, [quote] if len(part.quotes) > 1 else []) for quote in part.quotes if quote.text]
