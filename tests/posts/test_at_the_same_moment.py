"""A double click whose two requests overlap, each on a connection of its own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from posts.models import Comment, Draft, Post, Revision
from readings.models import Claim
from tests import cast

pytestmark = pytest.mark.django_db(transaction=True)


def together(*requests):
    start = Barrier(len(requests))

    def send(request):
        start.wait()
        try:
            return request()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


@pytest.fixture
def twice(signed_in, member):
    def post(url, form):
        clients = signed_in(member), signed_in(member)
        replies = together(*(lambda each=each: each.post(url, form) for each in clients))
        assert {each.status_code for each in replies} in ({200}, {302})
        assert len({(each.get("Location"), each.text) for each in replies}) == 1

    return post


def test_saving_publishing_editing_and_restoring(tab, twice):
    page = tab()
    twice("/g/lab/write/save/", page.type(text="They jump.", paper="Goats", tags="a"))
    assert Draft.objects.count() == 1
    twice(page.action, page.fields)
    assert [model.objects.count() for model in (Post, Claim, Draft)] == [1, 1, 0]

    url = f"/g/lab/posts/{Post.objects.get().pk}"
    twice(f"{url}/edit/", tab(f"{url}/edit/").type(text="They leap.", tags="b"))
    twice(f"{url}/history/{Revision.objects.get().pk}/restore/", {})
    assert Post.objects.values_list("text", "version").get() == ("They jump.", 3)


def test_claiming_changing_and_withdrawing(twice, member, reading):
    twice(f"/g/lab/readings/{reading.pk}/claim/", {"paper": "Goats"})
    claim = Claim.objects.get()
    cast.make_post(member, reading=reading, paper=claim.paper)
    twice(f"/g/lab/claims/{claim.pk}/", {"paper": "Llamas", "commentary": "move"})
    assert Post.objects.values_list("paper__title", "version").get() == ("Llamas", 2)
    twice(f"/g/lab/claims/{claim.pk}/withdraw/", {"reading": reading.pk})
    assert not Claim.objects.exists()


def test_a_comment_by_the_api(api, member):
    path = f"posts/{cast.make_post(member).pk}/comments"
    replies = together(*[lambda: api(member, "POST", path, text="Agreed.").json()] * 2)
    assert replies == [{"id": Comment.objects.get().pk}] * 2
