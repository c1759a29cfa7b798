"""Telling what a commentary says from what frames it: headers, asides, quotations, sign-offs."""

import re
from collections.abc import Sequence

from posts.summary.drafting import cues, sentences
from posts.summary.drafting.prose import WORD, Cited, Sentence, plain, terms
from posts.summary.drafting.sentences import Block

_URL = re.compile(r"(?:https?://|www\.)\S+")
_QUOTED_OR_BRACKETED = re.compile(r'[*_]?(?:"[^"]+"|«[^»]+»|「[^」]+」|\([^()]+\))[*_]?\.?')
# "The paper I read proposes ..." has more to say than "I read ...".
_PAPER_THAT = re.compile(r"(?:paper|article|one|study|work) (?:that |which )?$")


def announces_reading(sentence: Sentence) -> bool:
    match = cues.WHAT_I_READ.search(sentence.plain)
    if not match or (sentence.is_on_focus and (sentence.asks or sentence.has(cues.DOUBT))):
        return False
    return not _PAPER_THAT.search(sentence.plain[: match.start()])


class Framing:
    """Knows the names and titles that the summary shows anyway, so it works in any language."""

    def __init__(self, author: str, papers: Sequence[Cited]) -> None:
        self.titles = [plain(paper.title) for paper in papers if paper.title]
        citations = (f"{paper.title} {paper.authors} {paper.venue}" for paper in papers)
        self.known_terms = terms(" ".join([author, "et al", *citations]))

    def is_header(self, block: Block, *, is_at_edge: bool) -> bool:
        """A citation, name, link or greeting on a line of its own."""
        text = " ".join(block.sentences)
        label = block.label.lower()
        if cues.RELATED_PAPER.search(label) or cues.FOCUS_PAPER.search(label):
            return self._count_own_words(text) < 3
        is_scrap = not (sentences.ending(text) or block.is_item) and sentences.length(text) < 8
        return is_at_edge and is_scrap and self._count_own_words(text) < 4

    def says_something(self, sentence: Sentence) -> bool:
        text = _URL.sub("", sentence.plain)
        if sentences.length(text) < 3 or _QUOTED_OR_BRACKETED.fullmatch(text):
            return False
        if not terms(text) - self.known_terms or (sentence.has(cues.ASIDE) and not sentence.asks):
            return False
        return not any(self._is_only_a_citation(sentence, t) for t in self.titles if t in text)

    def _is_only_a_citation(self, sentence: Sentence, title: str) -> bool:
        # A title of a word or two is also the plain name of its subject.
        is_quoted = bool(re.search(rf'["«„「《*] ?{re.escape(title)}', sentence.plain))
        if sentences.length(title) < 3 and not is_quoted:
            return False
        return self._count_own_words(sentence.text) < 6 and not sentence.has(cues.OPINION)

    def _count_own_words(self, text: str) -> int:
        """Names and venues are capitalised, so they do not count."""
        words = (word for word in WORD.findall(_URL.sub("", text)) if not word[0].isupper())
        in_titles = set(WORD.findall(" ".join(self.titles)))
        own = (word for word in words if word not in in_titles and word[:6] not in self.known_terms)
        return sentences.length(" ".join(own))
