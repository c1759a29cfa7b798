"""Finding DOIs, arXiv ids and PubMed ids, and what each implies."""

import re
from urllib.parse import quote, unquote

from .record import ARXIV_DOI_PREFIX, Citation, visible

_ARCHIVES = (
    "acc-phys|adap-org|alg-geom|ao-sci|astro-ph|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|comp-gas|"
    "cond-mat|cs|dg-ga|funct-an|gr-qc|hep-ex|hep-lat|hep-ph|hep-th|math-ph|math|mtrl-th|nlin|"
    "nucl-ex|nucl-th|patt-sol|physics|plasm-ph|q-alg|q-bio|quant-ph|solv-int|supr-con"
)
_OLD_ARXIV = rf"(?:{_ARCHIVES})(?:\.[a-z-]{{2,10}})?/\d{{7}}(?!\d)"
ARXIV = rf"(?:\d{{4}}\.\d{{4,5}}(?!\d)|{_OLD_ARXIV})"
# With no label, a number has to begin with a real month to pass for an id.
_UNLABELLED_ARXIV = r"\d\d(?:0[1-9]|1[0-2])\.\d{4,5}"
_ARXIV_TAIL = r"(?:v\d+)?(?:\.pdf)?\]?(?:\s*\[[a-z-]+(?:\.[a-z-]+)?\](?: \d\d? \w{3} \d{4})?)?"
# The angle brackets are for the serial item identifiers that older Wiley DOIs are made of.
DOI = r"10\.\d{4,9}(?:\.\d+)*(?:/|%2f)(?:<\d[^\s<>]{1,40}>|(?![,;]10\.\d{4})[^\s<>\"“”{}|，。；])+"
ACL = r"(?:[a-z]\d\d-\d{4}|\d{4}\.[a-z\d]+-[a-z\d]+\.\d+)"

IN_TEXT = re.compile(
    rf"(?:\b(?:info:|urn:)?doi\b[\s:：/]{{0,4}}|(?<![\w.]))(?P<doi>{DOI})"
    rf"|(?:\barxiv(?:\s(?:preprint|e-prints?|id))?[\s:.,/_-]{{0,3}}(?:arxiv:\s?|abs/)?|\babs/)"
    rf"(?P<arxiv>{ARXIV}){_ARXIV_TAIL}"
    rf"|\b(?P<old_arxiv>{_OLD_ARXIV}){_ARXIV_TAIL}"
    rf"|[(\[](?P<bracketed_arxiv>{_UNLABELLED_ARXIV})(?:v\d+)?[)\]]"
    r"|\b(?:pmcid:?\s?)?(?P<pmcid>pmc\d{4,9})\b"
    r"|\b(?:pmid|pubmed id|pubmed:)[\s:]{0,3}(?P<pmid>\d{1,9})\b",
    re.IGNORECASE,
)
# These look like other things too, so they count only where nothing else stands beside them.
ALONE = re.compile(
    rf"(?<![\w.])(?:(?P<arxiv>{_UNLABELLED_ARXIV}){_ARXIV_TAIL}|(?P<acl>{ACL})"
    r"|(?P<pmid>[1-9]\d{6,7}))(?!\w)",
    re.IGNORECASE,
)

_CLOSERS = {")": "(", "]": "[", "}": "{", "）": "（"}
_PREPRINT_DOI = re.compile(r"10\.(?:1101|64898)/(?:\d{4}\.\d\d\.\d\d\.)?\d{6,8}(?=$|v\d|\.[a-z])")


def from_match(match: re.Match[str]) -> Citation:
    kind = match.lastgroup or ""
    value = match[kind]
    match kind:
        case "doi":
            return from_doi(unquote(value).replace("\\_", "_"))
        case "pmid":
            return from_pmid(value)
        case "pmcid":
            return from_pmcid(value)
        case "acl":
            return from_acl_id(value)
        case _:
            return from_arxiv_id(value)


def first_in(text: str) -> Citation:
    match = IN_TEXT.search(text)
    return from_match(match) if match else Citation()


def from_doi(doi: str) -> Citation:
    doi = re.split(r"[?&]\w+=|#\w|\]\(", visible(doi))[0]
    doi = without_trailing_punctuation(doi).rstrip("/").lower()
    if preprint := _PREPRINT_DOI.match(doi):
        doi = preprint[0]
    if arxiv := re.fullmatch(rf"{re.escape(ARXIV_DOI_PREFIX)}({ARXIV})(?:v\d+)?", doi):
        return Citation(doi=ARXIV_DOI_PREFIX + arxiv[1]).completed_by(from_arxiv_id(arxiv[1]))
    acl = re.fullmatch(rf"10\.(?:18653|3115)/v1/({ACL})", doi)
    return Citation(
        doi=doi,
        acl_id=from_acl_id(acl[1]).acl_id if acl else "",
        url=f"https://doi.org/{quote(doi, safe='/:;()')}",
    )


def is_life_science_preprint(doi: str) -> bool:
    return bool(_PREPRINT_DOI.fullmatch(doi))


def from_arxiv_id(arxiv_id: str) -> Citation:
    # The subject class in math.GT/0309136 is no part of the id.
    arxiv_id = re.sub(r"\.[a-z-]+/", "/", arxiv_id.lower())
    return Citation(
        arxiv_id=arxiv_id,
        url=f"https://arxiv.org/abs/{arxiv_id}",
        pdf_url=f"https://arxiv.org/pdf/{arxiv_id}",
    )


def from_pmid(pmid: str) -> Citation:
    return Citation(pmid=pmid, url=f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/")


def from_pmcid(pmcid: str) -> Citation:
    pmcid = "PMC" + pmcid.upper().removeprefix("PMC")
    return Citation(pmcid=pmcid, url=f"https://pmc.ncbi.nlm.nih.gov/articles/{pmcid}/")


def from_acl_id(acl_id: str) -> Citation:
    acl_id = acl_id.lower().capitalize()
    page = f"https://aclanthology.org/{acl_id}"
    return Citation(acl_id=acl_id, url=f"{page}/", pdf_url=f"{page}.pdf")


def from_openreview_id(note_id: str) -> Citation:
    return Citation(openreview_id=note_id, url=f"https://openreview.net/forum?id={note_id}")


def without_trailing_punctuation(text: str) -> str:
    """Cut what belongs to the sentence, keeping a bracket that the text itself opened."""
    unopened = {
        closer: text.count(closer) - text.count(opener) for closer, opener in _CLOSERS.items()
    }
    end = len(text)
    while end:
        last = text[end - 1]
        if unopened.get(last, 0) > 0:
            unopened[last] -= 1
        elif last not in ".,;:!?'’»*`…":
            break
        end -= 1
    return text[:end]
