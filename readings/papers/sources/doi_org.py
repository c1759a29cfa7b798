"""The resolver passes the question on to DataCite and the other agencies."""

from urllib.parse import quote

from ..citations import Citation
from . import csl
from .replies import fetch_json

API = "https://doi.org"


def look_up(citation: Citation) -> Citation | None:
    headers = {"Accept": "application/vnd.citationstyles.csl+json"}
    return csl.read(fetch_json(f"{API}/{quote(citation.doi)}", headers), citation.doi)
