import logging

from django.urls import resolve

from readinggroup import logs


def test_a_password_in_an_address_is_masked():
    record = logging.makeLogRecord({"msg": "No answer from redis://:hun@ter2@broker:6379/0."})
    assert logs.Formatter().format(record) == "No answer from redis://:***@broker:6379/0."


def test_a_failed_request_is_named_by_its_route(rf):
    request = rf.get("/g/top-secret/?key=hunter2")
    request.resolver_match = resolve(request.path)
    record = logging.makeLogRecord(
        {"msg": "Error: %s", "args": (request.path,), "request": request, "status_code": 500}
    )
    assert logs.name_route_not_path(record)
    assert record.getMessage() == "GET /g/<slug:slug>/ was answered with 500"
