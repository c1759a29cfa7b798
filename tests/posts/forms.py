"""Fills in an editor over HTTP, as a browser without scripts would."""

import time

from bs4 import BeautifulSoup
from django.test import Client


def browser_of(member):
    client = Client(enforce_csrf_checks=True)
    client.force_login(member.user)
    return client


class Tab:
    def __init__(self, client, url):
        self.client = client
        self.show(client.get(url))

    def show(self, response):
        self.response = response
        self.page = BeautifulSoup(response.content, "html.parser")
        if form := self.page.select_one("form.editor"):
            self.action = form["action"]
            inputs = form.select("input:not([type=radio], [type=file]), input[checked]")
            self.fields = {field["name"]: field.get("value", "") for field in inputs}
            for box in form.select("textarea[name]"):
                self.fields[box["name"]] = box.text.removeprefix("\n")
        return response

    @property
    def text(self):
        return self.fields["text"]

    def send(self, **typed):
        self.fields |= typed
        if self.fields["typed"]:
            self.type()
        return self.show(self.client.post(self.action, self.fields))

    def type(self, **typed):
        """Types as a page with scripts does. Returns the copy that its browser would keep."""
        number = max(int(time.time() * 1000), int(self.fields["typed"] or 0)) + 1
        self.fields |= {**typed, "typed": str(number)}
        return dict(self.fields)

    def deliver(self, copy):
        return self.client.post("/g/lab/write/save/", copy).json()

    def autosave(self, **typed):
        self.fields |= typed
        answer = self.deliver(self.type() if self.fields["typed"] else self.fields)
        self.fields["stamp"] = answer["stamp"]
        return answer["warning"]
