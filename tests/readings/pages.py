"""Filling in a page's form as a browser would, without one."""

from html.parser import HTMLParser

from django.urls import reverse


def url(name, *args):
    return reverse(f"readings:{name}", args=["lab", *args])


class Controls(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.values, self.open = {}, None
        self.feed(html.partition("<main")[2])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, kind = given.get("name"), given.get("type")
        if tag in ("select", "textarea"):
            self.open, self.values[name] = (tag, name), []
        elif tag == "option" and ("selected" in given or not self.values[self.open[1]]):
            self.values[self.open[1]] = [given["value"]]
        elif tag == "input" and name and kind != "file":
            is_sent = kind not in ("checkbox", "radio") or "checked" in given
            self.values.setdefault(name, []).extend([given.get("value", "")] * is_sent)

    def handle_data(self, text):
        if self.open and self.open[0] == "textarea":
            self.values[self.open[1]] = [text.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


def submit(page, **typed):
    """Post the page's fields back to it, with some changed, and follow no redirect."""
    address = f"{page.request['PATH_INFO']}?{page.request.get('QUERY_STRING', '')}"
    return page.client.post(address, Controls(page.text).values | typed)
