"""Only the leader and admins learn who is behind. A name is no secret, so no marker can show it."""

import pytest

from tests import cast

NAMED_FOR = {
    "": (),
    "readings/{pk}/agenda/": (),
    "readings/{pk}/summary/": ("leader", "admin"),
    "readings/{pk}/progress/": ("leader", "admin"),
    "participation/": ("admin",),
    "participation.csv": ("admin",),
}


@pytest.mark.parametrize("page", NAMED_FOR)
def test_someone_who_did_nothing_is_named_only_to_those_in_charge(
    page, group, admin, leader, member, peer, signed_in
):
    reading = cast.make_reading(group, days=0.5, leader=leader)
    cast.make_post(member, reading=reading)
    viewers = {"member": member, "leader": leader, "admin": admin}
    url = f"/g/lab/{page.format(pk=reading.pk)}"
    named_for = [kind for kind, who in viewers.items() if peer.name in signed_in(who).get(url).text]
    assert tuple(named_for) == NAMED_FOR[page]


def test_leading_one_reading_shows_nothing_of_another(group, leader, member, signed_in):
    cast.make_reading(group, leader=member)
    theirs = cast.make_reading(group, days=12, leader=leader)
    assert signed_in(member).get(f"/g/lab/readings/{theirs.pk}/progress/").status_code == 403
