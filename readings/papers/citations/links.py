"""Reading a pasted link: what is wrapped around it, and which paper it names."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from . import identifiers
from .identifiers import ACL, ARXIV, DOI
from .record import Citation

_BODY = r"(?:<\d[^\s<>]{1,40}>|(?!\]\(|[,;]https?://)[^\s<>\"“”{}|，。；])"
# Without a scheme it takes lower case and a path, so that "ASP.NET/MVC" stays in its title.
IN_TEXT = re.compile(
    rf"(?i:https?://){_BODY}+"
    rf"|(?<![\w.@/-])(?:www\d?\.[\w-]+\.\w|(?i:(?:dx\.)?doi\.org|arxiv\.org)/"
    rf"|(?:[a-z\d-]+\.){{1,8}}(?:com|org|net|edu|gov|io|co|cc|press|pub|info|uk|de|fr|ch|ca|au"
    rf"|jp|cn)/)"
    rf"{_BODY}+"
)

_TRACKING = re.compile(
    r"utm_\w+|mc_[ce]id|_hs\w+|wt[._]\w+|(?:fb|g|d|ms|y)clid|gad_\w+|igshid|mkt_tok|_g[al]|trk|"
    r"casa_token|dgcid|via|ref|ref_src|referrer|rss|usp|cookieset|fromPaywallRec",
    re.IGNORECASE,
)
# Library sign-in pages, search results and mail filters all carry the real link inside theirs.
_WRAPPED = re.compile(
    r"/(?:login|url|scholar_url|redirect|redirector/[^?]*|l\.php|)\?"
    r"(?:[^#]*?&)?(?:q?url|q|u)=(?P<inner>https?(?::|%3a).*)",
    re.IGNORECASE,
)
_URL_DEFENSE = re.compile(r"//urldefense\.\w+/v3/__(https?:.*?)__;")
# www-nature-com.proxy.example.edu, or www.nature.com.proxy.example.edu
_PROXIED_HOST = re.compile(
    r"(?P<dashed>[\w-]+-(?:org|com|gov|edu|uk)|[\w-]*(?:www-\w+|openreview)-\w+)\.[\w-]+\.[\w.-]+"
    r"|(?P<dotted>[\w.-]+?\.(?:org|com|net|gov))\.(?=[\w.-]*(?:prox|ezp|lib"
    r"|oclc))[\w-]+\.[\w-]+\.[\w.-]+"
)
_PAGE_AFTER_DOI = re.compile(
    r"(?:[/.](?:full|fulltext|abstract|abs|e?pdf|meta|html?|xml|epub|long|short|summary|references|"
    r"figures|tables|metrics|full-text|download|suppinfo)(?:/\d+)?|/suppl_file/.*|;jsessionid=.*|/)$",
    re.IGNORECASE,
)


def _doi(template: str) -> Callable[[str], Citation]:
    return lambda part: identifiers.from_doi(template.format(part))


# Matched against "host/path?query", from the start of any label of the host.
_SITES: dict[str, Callable[[str], Citation]] = {
    rf"(?:arxiv\.org|alphaxiv\.org|ar5iv\.org|xxx\.lanl\.gov|arxiv-vanity\.com|scirate\.com)"
    rf"/(?:[\w-]+/){{0,3}}?(?:arxiv:)?(?:\d{{4}}/)?({ARXIV})": identifiers.from_arxiv_id,
    rf"(?:huggingface|hf)\.co/papers/({ARXIV})": identifiers.from_arxiv_id,
    rf"(?:semanticscholar\.org|adsabs\.harvard\.edu/abs)/arxiv[:/]({ARXIV})":
        identifiers.from_arxiv_id,
    rf"(?:aclanthology\.(?:org|info)|aclweb\.org/anthology[\w-]*)/(?:\w+/){{0,3}}({ACL})":
        identifiers.from_acl_id,
    r"openreview\.net/\w+/?\?(?:.*&)?id=([\w-]+)(?:&|$)": identifiers.from_openreview_id,
    r"(?:ncbi\.nlm\.nih\.gov|europepmc\.org)/(?:[a-z]+/)*(pmc\d+)": identifiers.from_pmcid,
    r"ncbi\.nlm\.nih\.gov/pmc/articles/(\d+)": identifiers.from_pmcid,
    r"(?:pubmed\.(?:ncbi\.nlm\.nih\.)?gov|ncbi\.nlm\.nih\.gov/(?:m/)?pubmed|europepmc\.org/\w+/med)"
    r"/(\d{1,9})\b": identifiers.from_pmid,
    r"nature\.com/articles/([a-z\d][\w.-]*?\d[\w-]*?)(?:_reference)?(?:\.e?pdf)?(?:[/?]|$)":
        _doi("10.1038/{}"),
    r"(?:bio|med)rxiv\.org/content/(?:\w+/)?early/\d+/\d+/\d+/([\d.]+\d)": _doi("10.1101/{}"),
    r"elifesciences\.org/(?:articles|reviewed-preprints)/(\d+)": _doi("10.7554/elife.{}"),
    r"ssrn\.com/.*abstract(?:_id)?=(\d+)": _doi("10.2139/ssrn.{}"),
    r"nber\.org/papers/(w\d+)": _doi("10.3386/{}"),
    r"taylorfrancis\.com/\w+/(?:[\w-]+/){1,2}(10\.\d+/[\w.-]+)": identifiers.from_doi,
    # These publishers put their own number for the article, and its title, after the DOI.
    r"(?:oup\.com|direct\.mit\.edu|aip\.org|biologists\.com|rupress\.org|ashpublications\.org"
    r"|aacrjournals\.org|ucpress\.edu|dukeupress\.edu|royalsocietypublishing\.org|asme\.org)"
    r"/.*?/doi/(10\.\d+/(?:[a-z-]+/)?[\w.-]+)/\d{4,}(?:[/?]|$)": identifiers.from_doi,
}  # fmt: skip


def read(link: str) -> Citation:
    """The link without its wrapping, and any identifier in it. Empty if it is no web address."""
    try:
        parts = _unwrapped(identifiers.without_trailing_punctuation(link.strip()))
    except ValueError:
        return Citation()
    if parts.scheme not in {"http", "https"} or not parts.hostname or " " in parts.netloc:
        return Citation()
    named = _named_by(parts)
    if named.identifiers and not named.doi:
        return named
    url = parts.geturl()
    is_pdf = parts.path.lower().endswith(".pdf")
    return replace(named, url=url, pdf_url=named.pdf_url or (url if is_pdf else ""))


def read_field(value: str) -> Citation:
    """A bibliography's link or DOI field, which holds either, in any dress."""
    match = IN_TEXT.search(value.removeprefix("//"))
    return read(match[0]) if match else identifiers.first_in(value)


def web_address(link: str) -> str:
    """A link that a service gave, as it is, provided that it is one for a browser."""
    return link if re.fullmatch(r"https?://\S+", link) else ""


def _unwrapped(link: str) -> SplitResult:
    link = link.replace("&amp;", "&").replace("\\_", "_")
    if not re.match(r"[a-z][a-z+-]*:(?!\d)", link, re.IGNORECASE):
        link = f"https://{link}"
    for _ in range(3):
        if defended := _URL_DEFENSE.search(link):
            link = defended[1]
        elif wrapped := _WRAPPED.search(link):
            inner = wrapped["inner"]
            # A proxy's sign-in page takes all that follows as the link, unescaped.
            is_verbatim = "://" in inner[:8] and wrapped[0].startswith("/login")
            link = inner if is_verbatim else unquote(inner.partition("&")[0])
    parts = urlsplit(link)
    host = parts.netloc.rpartition("@")[2].lower()
    if proxied := _PROXIED_HOST.fullmatch(parts.hostname or ""):
        host = proxied["dotted"] or proxied["dashed"].replace("-", ".").replace("..", "-")
        # An ordinary host can have dashes too, so it takes a second sign of a proxy.
        is_library = re.search(r"prox|ezp|lib|oclc|athens|\.edu|\.ac\.", parts.netloc)
        host = host if is_library else parts.netloc.lower()
    kept = [
        pair
        for pair in parts.query.split("&")
        if not _TRACKING.fullmatch(re.split("=|%3D", pair)[0])
    ]
    fragment = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return parts._replace(netloc=host, query="&".join(kept), fragment=fragment)


def _named_by(parts: SplitResult) -> Citation:
    path = unquote(parts.path)
    address = f"{parts.hostname}{path}?{parts.query}"
    for pattern, build in _SITES.items():
        if match := re.match(rf"(?:[\w-]+\.)*(?:{pattern})", address, re.IGNORECASE):
            return build(match[1])
    for place in [path, *(value for _, value in parse_qsl(parts.query))]:
        if match := re.search(rf"(?<![\w.]){DOI}", place, re.IGNORECASE):
            doi = match[0]
            if not f".{parts.hostname}".endswith(".doi.org"):
                doi = _PAGE_AFTER_DOI.sub("", _PAGE_AFTER_DOI.sub("", doi))
            return identifiers.from_doi(doi)
    return Citation()
