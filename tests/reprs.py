"""No page or mail that any test renders may hold a Python object's repr."""

import html
import re

import pytest
from django.template.backends.django import Template

REPR = re.compile(
    r"""
    \b[A-Z]\w+\(\w+=             # A dataclass or a named tuple
    | <[A-Z]\w+:\ | <\w*QuerySet   # A row, or rows
    | \b[A-Z]\w+\ object\ \(        # A row with no name of its own
    | \ at\ 0x[0-9a-f]+> | <bound\ method | <class\ '
    | \bdatetime\.\w+\(
    | \['[^']*'[],] | \{'\w+':\   # A list of texts, or a dictionary
    """,
    re.VERBOSE,
)


@pytest.fixture(autouse=True)
def _no_reprs(monkeypatch):
    render, found = Template.render, []

    def checked(template, *args, **kwargs):
        text = render(template, *args, **kwargs)
        found.extend((template.origin.template_name, each) for each in reprs_in(text))
        return text

    monkeypatch.setattr(Template, "render", checked)
    yield
    assert found == []


def reprs_in(text):
    return REPR.findall(html.unescape(text))
