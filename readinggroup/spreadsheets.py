"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    """Write rows as CSV, with an apostrophe before any text that would run as a formula."""
    output = io.StringIO()
    csv.writer(output).writerows(map(_as_text, row) for row in rows)
    return output.getvalue()


def csv_download(rows: Iterable[Iterable[object]], *, filename: str) -> HttpResponse:
    # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
    response = HttpResponse("\ufeff" + to_csv(rows), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, filename))
    return response


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
