from urllib.parse import quote

from ..citations import Citation
from . import csl
from .replies import fetch_json

API = "https://api.crossref.org/works"


def look_up(citation: Citation) -> Citation | None:
    work = fetch_json(f"{API}/{quote(citation.doi, safe='')}").get("message")
    return csl.read(work, citation.doi) if isinstance(work, dict) else None
