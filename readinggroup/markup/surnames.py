"""Tells the surname in `@Eve Sedgwick` from the sentence in `@Eve Can you look?`.

Any capitalised word may be a surname, so it is taken for one unless its form or its class says
otherwise. A wrong guess that way mails nobody, and the writer is told.
"""

import re

PARTICLES = "al|bin|da|de|del|della|den|der|di|dos|du|el|ibn|la|le|ten|ter|van|von"
NEXT_WORD = re.compile(
    rf"\**[ \xa0][* \xa0]*(?:(?:{PARTICLES})[ '’-])*([^\W\d_]+)(?:['’-]\w\w+)*",
)
# As in "Don't", "You're" and "Table 2". A year would be a citation.
NOT_AFTER_A_NAME = re.compile(r"['’](?:t|d|m|ll|re|ve)\b|[ \xa0]\d{1,2}\b")

# Nobody's surname: English pronouns, auxiliaries, conjunctions and so on, and words of reply.
NEVER_NAMES = """
    I It We They She This That These Those There Here The Your Our Their His Its One Some Any All
    Both Each Every Another Anyone Anything Someone Something Nothing
    What When Where Which Who Whose Why How Whether
    Am Is Are Was Were Does Did Has Have Had Could Would Should Shall Might Must Let
    And But Or Yet If Because Although Though While Since Unless As Then Also However
    About After At Before By For From Of With Without Regarding
    Not Just Only Still Even Now Very Maybe Perhaps Actually Probably Really Exactly Indeed
    Yes Yeah Yep No Nope Ok Okay Sure Right True Agreed Well Hi Hello Hey Hmm Wow Please Sorry
    Thank Thanks Congrats Congratulations Welcome Good Great Nice Cool Interesting
    Look Looks Note Check Try Take Tell Feel Think Remember Consider Compare Sounds Seems
"""
# Also surnames or initials, so they start a sentence only if it goes on.
SOMETIMES_NAMES = "A An Can Do He In Love May My On Read See So To Will You"


def surname_end(text: str, start: int) -> int | None:
    """Where the surname that follows `start` ends, if one does."""
    word = NEXT_WORD.match(text, start)
    if not (word and word[1][0].isupper()):
        return None
    after = text[word.end(1) :]
    # As in "BERT" and "LSTMs", unless the first name is in capitals too.
    is_acronym = len(word[1]) > 1 and word[1][:2].isupper() and not text[start - 1].isupper()
    is_opener = word[1] in NEVER_NAMES.split() or (
        word[1] in SOMETIMES_NAMES.split() and re.match(r"[ \xa0*]+\S|['’]s", after)
    )
    return None if is_acronym or is_opener or NOT_AFTER_A_NAME.match(after) else word.end()
