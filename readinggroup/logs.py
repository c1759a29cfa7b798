"""Keeps secrets out of the log."""

import logging
import re

PASSWORD_IN_URL = re.compile(r"(?<=://)([^\s:/@]*):[^\s/]+@")


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return PASSWORD_IN_URL.sub(r"\1:***@", super().format(record))


def name_route_not_path(record: logging.LogRecord) -> bool:
    """A path can be a key, as in a sign-in link or a feed's address. Its pattern never is."""
    request = getattr(record, "request", None)
    if request is not None:
        route = f"/{request.resolver_match.route}" if request.resolver_match else "a request"
        record.msg = "%s %s was answered with %s"
        record.args = (request.method, route, getattr(record, "status_code", "an error"))
    return True


def explain_unknown_host(record: logging.LogRecord) -> bool:
    record.msg = "Refused a request for a host name that is not the one in READINGGROUP_URL."
    record.args = record.exc_info = None
    vars(record).pop("request", None)
    return True
