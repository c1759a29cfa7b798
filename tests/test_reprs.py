import pytest
from django.utils import timezone
from django.utils.html import escape

from readings.duties import Duty
from readings.models import Reading
from tests import cast

from .reprs import reprs_in


def test_the_check_knows_a_repr(reading, member):
    claim, now = cast.make_claim(reading, member, "Goats"), timezone.now()
    values = [
        Duty(now, True, False, False),
        claim,
        [reading],
        Reading.objects.all(),
        object(),
        [now],
        ["a"],
    ]
    assert [value for value in values if not reprs_in(escape(value))] == []


@pytest.mark.parametrize("page", ["", "summary/", "agenda/"])
def test_near_matches_are_named_by_their_titles(signed_in, reading, leader, member, peer, page):
    cast.make_claim(reading, member, "Attention is all you need")
    cast.make_claim(reading, peer, "Attention is all you need: a second look")
    text = signed_in(leader).get(f"/g/lab/readings/{reading.pk}/{page}").text
    assert "a second look" in text
    assert reprs_in(text) == []
