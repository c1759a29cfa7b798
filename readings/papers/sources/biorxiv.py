"""bioRxiv and medRxiv, for a preprint too new for Crossref."""

from ..citations import Citation, identifiers, names
from ..citations.record import find_year, without_markup
from .replies import fetch_json

API = "https://api.biorxiv.org/details"


def look_up(citation: Citation) -> Citation | None:
    for server in ("bioRxiv", "medRxiv"):
        records = fetch_json(f"{API}/{server.lower()}/{citation.doi}/na/json").get("collection", [])
        if versions := [record for record in records if record.get("doi") == citation.doi]:
            latest = versions[-1]
            return Citation(
                title=without_markup(latest["title"]),
                authors=[
                    names.given_first(name) for name in latest["authors"].split(";") if name.strip()
                ],
                venue=server,
                year=find_year(versions[0]["date"]),
                abstract=without_markup(latest.get("abstract", "")),
                pdf_url=f"https://www.{server.lower()}.org/content/{citation.doi}v{latest['version']}.full.pdf",
            ).completed_by(identifiers.from_doi(citation.doi))
    return None
