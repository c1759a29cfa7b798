import csv
import io

import pytest

from readinggroup.spreadsheets import csv_download, to_csv


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " \r=1", "＝1"])
def test_text_that_would_run_as_a_formula_stays_text(text):
    assert list(csv.reader(io.StringIO(to_csv([[text]]), newline=""))) == [[f"'{text}"]]


def test_names_and_numbers_are_written_as_they_are():
    assert to_csv([["Lind, Zoë", -3, None]]) == '"Lind, Zoë",-3,\r\n'


def test_a_download_tells_excel_that_it_is_utf8():
    response = csv_download([["Zoë"]], filename="lab.csv")
    assert response.content == b"\xef\xbb\xbfZo\xc3\xab\r\n"
    assert response["Content-Disposition"] == 'attachment; filename="lab.csv"'
