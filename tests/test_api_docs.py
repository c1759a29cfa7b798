from django.utils.html import strip_tags

from readinggroup.api import api


def test_the_page_lists_every_call_with_its_fields(client, db):
    text = " ".join(strip_tags(client.get("/api/v1/docs").text).split())
    for path, calls in api.get_openapi_schema()["paths"].items():
        assert all(f"{verb.upper()} {path} " in text for verb in calls)
    assert "meets_at required date-time | date" in text
    assert "no_write_up [string]" in text


def test_a_claims_paper_is_not_described_as_a_summarys(client, db):
    """Of two schemas with one name, OpenAPI keeps only the last."""
    text = " ".join(strip_tags(client.get("/api/v1/docs").text).split())
    assert "paper {id: integer, title: string}" in text
