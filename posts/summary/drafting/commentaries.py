"""Reading one commentary from top to bottom, keeping track of which paper it is on."""

import re
from collections.abc import Sequence

from posts.summary.drafting import cues, sentences
from posts.summary.drafting.framing import Framing, announces_reading
from posts.summary.drafting.prose import Cited, Commentary, Prose, Sentence, plain
from posts.summary.drafting.sentences import Block

_THE_PAPER = re.compile("(?:the|this) (?:paper|article|authors) ")


def read(commentary: Commentary, focus_papers: Sequence[Cited]) -> Prose:
    blocks = sentences.split(commentary.text)
    found = _Reader(commentary, focus_papers).read(blocks)
    words = [word for each in found for word in each.plain.split()]
    labelled = (
        block.sentences[0]
        for block in blocks
        if block.sentences and cues.TAKEAWAY_LABEL.search(block.label.lower())
    )
    return Prose(
        commentary,
        found,
        takeaway=" ".join(commentary.takeaway.split()) or next(labelled, ""),
        is_english=sum(word in cues.ONLY_ENGLISH for word in words) > 0.06 * len(words),
    )


class _Mentions:
    """What people call a paper: "the focus paper", its title or its first author's name."""

    def __init__(
        self, cue: re.Pattern[str], papers: Sequence[Cited], others: Sequence[Cited]
    ) -> None:
        self.cue = cue
        taken = plain(" ".join(f"{other.title} {other.authors}" for other in others))
        self.names = []
        for paper in papers:
            titles = {plain(paper.title), plain(paper.title).partition(":")[0]}
            self.names += [title for title in titles if len(title) > 5 and title not in taken]
            for surname in re.split(r"[,;&]| and | et al", plain(paper.authors))[0].split()[-1:]:
                if surname not in taken:
                    self.names += [f"{surname} {rest}" for rest in ("et al", "and ", "& ")]

    def first_in(self, text: str) -> int | None:
        places = [text.find(name) for name in self.names if name in text]
        if match := self.cue.search(text):
            places.append(match.start())
        return min(places, default=None)


class _Reader:
    def __init__(self, commentary: Commentary, focus_papers: Sequence[Cited]) -> None:
        related = [commentary.paper] if commentary.paper else []
        self.commentary = commentary
        self.framing = Framing(commentary.author, [*related, *focus_papers])
        self.focus = _Mentions(cues.FOCUS_PAPER, focus_papers, related)
        self.related = _Mentions(cues.RELATED_PAPER, related, focus_papers)
        self.found: list[Sentence] = []
        self.announcements: list[Sentence] = []
        self.introduction = ""
        self.was_item = False
        self.is_on_focus = not related
        self.has_met_related = False
        self.has_turned_to_focus = not related

    def read(self, blocks: list[Block]) -> list[Sentence]:
        for index, block in enumerate(blocks):
            is_bare = block.is_heading or not block.sentences
            heading = plain(block.sentences[0] if block.is_heading else block.label)
            self._follow_heading(heading)
            if is_bare:
                self.introduction = heading
                self.has_turned_to_focus |= self.is_on_focus
            elif not self.framing.is_header(
                block, is_at_edge=not self.found or index + 2 >= len(blocks)
            ):
                self.has_turned_to_focus |= self.is_on_focus and bool(heading)
                self._read_paragraph(block)
        if not self.has_turned_to_focus and not self.has_met_related:
            # It was only a "Focus paper: ..." line above a write-up of the related one.
            for sentence in self.found:
                sentence.is_on_focus = False
        # "I read X, which shows Y" is better than nothing.
        return self.found or [
            each for each in self.announcements if each.has(cues.FINDS) or each.has(cues.DESCRIBES)
        ]

    def _read_paragraph(self, block: Block) -> None:
        # A list may have no markers, as long as it is all questions.
        if not block.is_item and (self.was_item or not block.sentences[-1].endswith("?")):
            self.introduction = ""
        self.was_item = block.is_item
        previous = self.found[-1] if self.found and not block.is_item else None
        opened_on_focus = False
        for index, text in enumerate(block.sentences):
            sentence = Sentence(self.commentary.id, text, len(self.found))
            sentence.is_on_focus, sentence.introduction = self.is_on_focus, self.introduction
            self._follow(sentence, opens_paragraph=index == 0)
            sentence.is_on_focus = self.is_on_focus
            opened_on_focus |= index == 0 and self.is_on_focus
            if text.endswith((":", "：")):
                self.introduction = sentence.plain
            elif not self.framing.says_something(sentence):
                continue
            elif announces_reading(sentence):
                self.announcements.append(sentence)
            else:
                if previous and previous.is_on_focus == self.is_on_focus:
                    sentence.previous = previous
                self.has_met_related |= not self.is_on_focus
                self.found.append(previous := sentence)
        # A turn to the focus paper in mid-paragraph ends with the paragraph, or its list.
        self.is_on_focus &= opened_on_focus or bool(self.introduction)

    def _follow_heading(self, heading: str) -> None:
        if not heading or not self.commentary.paper:
            return
        if heading == "related" or self.related.first_in(heading) is not None:
            self.is_on_focus = False
        elif heading == "focus" or self.focus.first_in(heading) is not None:
            self.is_on_focus = True

    def _follow(self, sentence: Sentence, *, opens_paragraph: bool) -> None:
        if not self.commentary.paper:
            return
        text = sentence.plain
        focus, related = self.focus.first_in(text), self.related.first_in(text)
        is_focus_first = focus is not None and (related is None or focus < related)
        if is_focus_first and cues.LEADS_TO_SUBJECT.fullmatch(text[:focus]):
            self.is_on_focus = self.has_turned_to_focus = True
        elif self.is_on_focus:
            starts_afresh = opens_paragraph and not self.has_met_related and _THE_PAPER.match(text)
            if (
                related is not None
                or announces_reading(sentence)
                or (starts_afresh and (self.found or not self.has_turned_to_focus))
            ):
                self.is_on_focus = False
