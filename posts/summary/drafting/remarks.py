"""What one member said of the focus paper, and what they asked."""

from posts.summary.drafting import cues
from posts.summary.drafting.gists import Selection
from posts.summary.drafting.prose import Prose, Sentence

MAX_WORDS = 80
MAX_QUESTIONS = 3


def remark(prose: Prose) -> list[Sentence]:
    """Their doubts if they have any, then their other views, or else how they begin."""
    if prose.takeaway and not prose.commentary.paper:
        return [Sentence(prose.commentary.id, prose.takeaway)]
    on_focus = [each for each in prose.sentences if each.is_on_focus and not each.asks]
    chosen = Selection(MAX_WORDS)
    if prose.is_english:
        for cue in (cues.DOUBT, cues.OPINION):
            for sentence in on_focus:
                if sentence.has(cue):
                    chosen.add(sentence)
    if not chosen.sentences:
        chosen.add_opening(on_focus[:2])
    return [each for each in chosen.in_reading_order() if not each.asks]


def has_doubt(sentences: list[Sentence]) -> bool:
    return any(each.has(cues.DOUBT) for each in sentences)


def questions(prose: Prose) -> list[list[Sentence]]:
    """Each question of the member's own, after the sentence that it cannot do without."""
    found: list[list[Sentence]] = []
    for sentence in prose.sentences:
        if not sentence.asks or _is_the_papers_own(sentence):
            continue
        context = sentence.context
        if context and found and found[-1][-1] is context:
            found[-1].append(sentence)
        else:
            found.append([context, sentence] if context else [sentence])
    return found[:MAX_QUESTIONS]


def _is_the_papers_own(question: Sentence) -> bool:
    """As in "The authors ask three things:" and the list that follows."""
    if "research question" in question.introduction:
        return True
    lead_in = question.introduction or question.plain.rpartition(":")[0]
    return (
        bool(cues.SUBJECT_IS_PAPER.match(lead_in))
        and not cues.OPINION.search(lead_in)
        and not question.has(cues.WONDERS)
    )
