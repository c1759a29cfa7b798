"""Fills in an editor over HTTP, as a browser without scripts would."""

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
        return self.show(self.client.post(self.action, self.fields))

    def autosave(self, **typed):
        self.fields |= typed
        answer = self.client.post("/g/lab/write/save/", self.fields).json()
        self.fields["stamp"] = answer["stamp"]
        return answer["warning"]
