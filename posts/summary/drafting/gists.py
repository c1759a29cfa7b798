"""What a paper does and finds, in its readers' own sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence

from posts.summary.drafting import cues
from posts.summary.drafting.prose import Prose, Sentence, terms

MAX_WORDS = 80


def gist(write_ups: Sequence[Prose]) -> list[Sentence]:
    """Takeaways come first. Of the rest: what the paper sets out to do, a finding, then how."""
    chosen = Selection(MAX_WORDS)
    for prose in write_ups:
        if prose.takeaway:
            chosen.add(Sentence(prose.commentary.id, prose.takeaway, position=-1))
    others = [prose for prose in write_ups if not chosen.quotes(prose.commentary.id)]
    scores = _scores([prose for prose in others if prose.is_english])
    ranked = sorted(scores, key=lambda sentence: -scores[sentence])
    factual = [each for each in ranked if not _is_opinion(each)]
    chosen.add_first(factual)
    # Every reader begins by saying what the paper is about, and once is enough.
    openings = {each for prose in others for each in _on_related_paper(prose)[:1]}
    echoes = {each for each in openings if each.has(cues.DESCRIBES)}
    factual.sort(key=lambda each: each in echoes)
    chosen.add_first(each for each in factual if each.has(cues.FINDS))
    for prose in others:
        if not prose.is_english:
            chosen.add_opening(_on_related_paper(prose))
        elif not chosen.quotes(prose.commentary.id):
            chosen.add_first(each for each in factual if each.post_id == prose.commentary.id)
    for sentence in factual:
        if sentence not in echoes:
            chosen.add(sentence)
    if not chosen.sentences:
        chosen.add_first(ranked)
    return chosen.in_reading_order()


class Selection:
    """Whole sentences within a budget of words, none repeating another or left dangling."""

    def __init__(self, max_words: int) -> None:
        self.room = max_words
        self.sentences: list[Sentence] = []

    def add(self, sentence: Sentence) -> bool:
        needed = [sentence]
        words = sentence.length
        while (
            words <= self.room and (context := needed[-1].context) and context not in self.sentences
        ):
            needed.append(context)
            words += context.length
        if words > self.room or any(self._repeats(each) for each in needed):
            return False
        self.room -= words
        self.sentences += needed
        return True

    def add_first(self, candidates: Iterable[Sentence]) -> None:
        """Make sure of the best candidate that fits."""
        any(each in self.sentences or self.add(each) for each in candidates)

    def add_opening(self, candidates: Iterable[Sentence]) -> None:
        for sentence in candidates:
            if not self.add(sentence) and self.quotes(sentence.post_id):
                break

    def quotes(self, post_id: int) -> bool:
        return any(each.post_id == post_id for each in self.sentences)

    def in_reading_order(self) -> list[Sentence]:
        """One writer at a time, so that each "they" and "it" keeps its meaning."""
        posts = [each.post_id for each in self.sentences]
        return sorted(self.sentences, key=lambda each: (posts.index(each.post_id), each.position))

    def _repeats(self, sentence: Sentence) -> bool:
        # Two people seldom share many words even when they say the same thing.
        return any(
            _overlap(sentence, other) >= (0.7 if other.post_id == sentence.post_id else 0.5)
            for other in self.sentences
        )


def _overlap(one: Sentence, other: Sentence) -> float:
    if one.text == other.text:
        return 1
    return len(one.terms & other.terms) / max(3, min(len(one.terms), len(other.terms)))


def _on_related_paper(prose: Prose) -> list[Sentence]:
    """Without questions, or the answers that need them."""
    related = (each for each in prose.sentences if not each.is_on_focus)
    return [each for each in related if not (each.asks or (each.context and each.context.asks))]


def _is_opinion(sentence: Sentence) -> bool:
    # "The paper tackles missing data" states a topic, whatever words it needs for that.
    is_topic = sentence.position == 0 and sentence.has(cues.DESCRIBES)
    if is_topic and cues.SUBJECT_IS_PAPER.match(sentence.plain):
        return False
    return sentence.has(cues.OPINION) or sentence.has(cues.DOUBT)


def _scores(write_ups: Sequence[Prose]) -> dict[Sentence, float]:
    """The classic signs of a summary sentence: early, on the main theme, and with a cue phrase."""
    places = {
        each: place for prose in write_ups for place, each in enumerate(_on_related_paper(prose))
    }
    uses = Counter(term for sentence in places for term in sentence.terms)
    for prose in write_ups[:1]:
        uses.update(terms(prose.commentary.paper.title if prose.commentary.paper else ""))
    return {
        sentence: 2 / (1 + place)
        + sum(uses[term] > 1 for term in sentence.terms) / (len(sentence.terms) + 2)
        + 0.5 * bool(cues.SUBJECT_IS_PAPER.match(sentence.plain))
        + 0.5 * (sentence.has(cues.DESCRIBES) or sentence.has(cues.FINDS))
        - 0.5 * bool(sentence.context)
        for sentence, place in places.items()
    }
