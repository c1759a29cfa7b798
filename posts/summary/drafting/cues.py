"""How academic English marks what a sentence is doing. Nothing here belongs to one field."""

import re


def _any(alternatives: str) -> re.Pattern[str]:
    """Whole words in lower-case text. White space in the pattern is layout; `_` is a space."""
    return re.compile(rf"\b(?=\w)(?:{''.join(alternatives.split()).replace('_', ' ')})\b")


_COMMON = """a about all also an and any are as at be been both but by can could did do does each
for from had has have how i if in into is it its more most my no not of on one only or other our
paper papers so some such than that the their them then there these they this those to use used
uses using very was we well were what when where which while who will with would author authors"""
_ENGLISH = "the and that this with they it to are which but from by not"
COMMON_WORDS, ONLY_ENGLISH = frozenset(_COMMON.split()), frozenset(_ENGLISH.split())

_PAPER = "(?:paper|article|reading|study|work|preprint|chapter)"

FOCUS_PAPER = _any(
    f"""(?:focus(?:ed|sed)?|focal|main|assigned|required|primary|core|shared)
      _(?:paper|article|reading)s?
    | this_week's_{_PAPER} | paper_of_the_week"""
)
RELATED_PAPER = _any(
    f"""(?:related|additional|supplementa(?:l|ry)|optional|extra|chosen|companion)
      _(?:paper|article|reading)
    | my_(?:own_)?{_PAPER} | {_PAPER}_(?:that_|which_)?i_(?:read|chose|picked|selected)"""
)
# "Unlike the focus paper, ..." and "It extends the focus paper" are about the other one.
LEADS_TO_SUBJECT = re.compile(
    r"(?:(?:and|but|so|now|also|however|overall|finally|meanwhile|in contrast|by contrast),? )?"
    r"(?:(?:as |back |turning |coming back |moving on |going back )?"
    r"(?:for|to|on|in|about|regarding|concerning|re|with (?:regards?|respect) to|in terms of) "
    r"|(?:i|my|one|what|a|an)\b(?:(?!\b(?:than|unlike|because|read|cited|same|similar)\b).){0,60})?"
    r"(?:the |our )?[\"*_]*"
)
WHAT_I_READ = _any(
    """(?:i|we)(?:'ve|'ll|'m|_have|_had|_will|_am)?(?:_also|_just|_myself)?
    (?:_(?:decided|chose|opted|wanted|going)_to|_ended_up|_been|_be)?
    _(?:read|reading|chose|chosen|picked|selected|looked_at|went_with|skimmed)
    | (?:my|the)_(?:related_|additional_)?(?:paper|reading|pick|choice)
    (?:_i_\\w+)?(?:_for)?(?:_this_week)?_(?:is|was)(?=_?(?::|"|\\*|called|titled|by))"""
)
ASIDE = _any(
    """sorry | apolog\\w+ | see_you | thanks(?!_to) | thank_you | cheers | best_regards
    | looking_forward
    | (?:this|my)_(?:blog_)?(?:post|commentary|write-?up) | i(?:'ll|_will)
    | (?:hi|hello|hey|dear)_\\w+
    | (?:pre|post)-?meeting | let_me_know | here(?:'s|_is|_are)_(?:my|the_link)"""
)
TAKEAWAY_LABEL = _any("tl;?dr | take-?_?away | in_(?:one|a)_(?:line|sentence) | bottom_line")
SECTION_LABEL = re.compile(
    rf"{FOCUS_PAPER.pattern}|{RELATED_PAPER.pattern}|{TAKEAWAY_LABEL.pattern}"
    r"|^(?:focus|related|paper|title|name|summary|overview|thoughts|comments?|questions?|q ?\d*)$"
)
HEADS_QUESTIONS = re.compile(r"(?:my |some |open |discussion )?questions?(?: for [\w ]+)?:?")

DESCRIBES = _any(
    """(?:propos|introduc|describ|explor|investigat|examin|analy[sz]|compar|evaluat|argu|tackl
    |provid|defin|measur|estimat|deriv|focus)(?:e|es|ed|ing)?
    | (?:present|develop|address|discuss|extend|survey|review|test|ask|aim)(?:s|es|ed)?
    | stud(?:y|ies|ied) | goal | idea | contribution | is_about | looks?_at"""
)
SUBJECT_IS_PAPER = re.compile(
    rf"(?:in )?(?:(?:the|this|my|their) (?:\w+ )?(?:{_PAPER}|authors?|researchers)"
    r"|they|[\w-]+ et al)\b"
)
FINDS = _any(
    """finds? | found | show(?:s|ed|n)? | demonstrat(?:e|es|ed) | conclu(?:de|des|ded|sion)
    | report(?:s|ed)? | prove[sd]? | reveal(?:s|ed)? | outperform(?:s|ed)? | achiev(?:e|es|ed)
    | beats? | turn(?:s|ed)?_out | results?_(?:is_that|was_that|suggests?|indicates?) | findings?
    | (?:main|key)_(?:result|lesson|message)
    | (?:better|worse|higher|lower|less|faster)_(?:\\w+_)?than
    | the_best | improve[sd] | significantly | \\d+(?=_?%) | percent"""
)
OPINION = _any(
    """i(?<!\\(i)(?![.)]) | me | my(?!_(?:related_)?paper) | interesting | nice(?:ly)? | cool
    | elegant | clever | impressive | convincing | neat | pretty | seems? | seemed | maybe | perhaps
    | probably | dunno | kind_of | unfortunately"""
)
DOUBT = _any(
    """(?:not|\\w+n't|cannot|never|less|hardly)_(?:\\w+_){0,2}
      (?:sure|clear|convinc\\w+|buy|persua\\w+|justif\\w+|representative|obvious|enough|fair
      |realistic|believe|agree|understand|see|think|like|seem|hold|compare|report|control|explain)
    | un(?:clear|convinc\\w+|sure|fair|realistic|justified|supported) | doubt\\w* | s[ck]eptic\\w+
    | concern(?:s|ed)? | worr\\w+ | questionable | dubious | suspicious | strange | odd
    | weak(?:ness\\w*)? | flaw\\w* | missing | lack(?:s|ed|ing)? | ad_hoc | arbitrary
    | confus(?:ed|ing) | confound\\w* | misleading | over(?:stat|claim|sold|sell)\\w* | disagree
    | disappoint\\w+ | bother(?:s|ed) | limitations? | too_(?:small|few|\\w+_to)
    | (?:one|another|an|main|my|biggest)_(?:issue|problem|complaint|criticism)
    | (?:would|could|should)_have | would_be_(?:nice|good|better) | i_wish"""
)
WONDERS = _any(
    """i(?:'m|_am|_was)?_(?:\\w+_)?(?:wonder(?:ed|ing)?|curious)
    | my_question | like_to_(?:know|ask)"""
)

# A sentence that opens so makes no sense without the one before it.
LEANS_BACK = re.compile(
    r"(?:this|that|these|those|such)\b(?! (?:\w+ )?(?:paper|article|study|work|week))"
    r"|(?:\w+ ){0,3}(?:the|a) (?:first|second|third|former|latter)\b"
    r"|the (?:other|last)\b|(?:for )?\(?\d\)"
    r"|(?:\w+,? ){1,3}(?:however|also|then|further)\b"
    r"|(?:however|but|so|thus|therefore|hence|also|furthermore|moreover|further|instead|then|both"
    r"|another|otherwise|or|and|here|yet|still|for example|for instance|in other words"
    r"|although they|(?:to \w+|based on|on the basis of|because of) (?:this|these))\b"
)
