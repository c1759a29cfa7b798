from urllib.parse import urlencode
from xml.etree.ElementTree import Element

from ..citations import Citation, identifiers
from ..citations.record import find_year
from .replies import fetch_xml, text_of

API = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"


def look_up(citation: Citation) -> Citation | None:
    pmid = citation.pmid or text_of(_ask("esearch", term=citation.pmcid), "IdList/Id")
    for record in _ask("efetch", id=pmid).iterfind("PubmedArticle") if pmid else ():
        found = _read(record)
        if found.pmid == pmid and (citation.pmid or found.pmcid == citation.pmcid):
            return found
    return None


def _ask(utility: str, **question: str) -> Element:
    query = urlencode({"db": "pubmed", "retmode": "xml", "tool": "readinggroup", **question})
    return fetch_xml(f"{API}/{utility}.fcgi?{query}")


def _read(record: Element) -> Citation:
    article, ids = "MedlineCitation/Article", "PubmedData/ArticleIdList/ArticleId"
    parts = record.iterfind(f"{article}/Abstract/AbstractText")
    pmcid = text_of(record, f"{ids}[@IdType='pmc']")
    return Citation(
        # PubMed ends every title with a full stop.
        title=text_of(record, f"{article}/ArticleTitle").removesuffix("."),
        authors=[_name(author) for author in record.iterfind(f"{article}/AuthorList/Author")],
        venue=text_of(record, f"{article}/Journal/Title"),
        year=find_year(text_of(record, f"{article}/Journal/JournalIssue/PubDate/*")),
        abstract=" ".join(text_of(part, ".") for part in parts),
        doi=identifiers.first_in(text_of(record, f"{ids}[@IdType='doi']")).doi,
        pmcid=pmcid,
        pdf_url=pmcid and f"{identifiers.from_pmcid(pmcid).url}pdf/",
    ).completed_by(identifiers.from_pmid(text_of(record, "MedlineCitation/PMID")))


def _name(author: Element) -> str:
    parts = (text_of(author, tag) for tag in ("CollectiveName", "ForeName", "LastName", "Suffix"))
    return " ".join(filter(None, parts))
