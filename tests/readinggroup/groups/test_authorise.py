import pytest
from django.http import Http404

from readinggroup.groups.roster.actions import remove_members, set_admin
from readings.actions import claim_paper


def test_a_removed_member_can_do_nothing_by_any_route(admin, member, reading):
    remove_members(actor=admin, members=[member])
    member.refresh_from_db()
    with pytest.raises(Http404):
        claim_paper(actor=member, reading=reading, paper="Sleep and Memory")
    assert not reading.claims.exists()


def test_an_admin_of_one_group_has_no_say_over_the_members_of_another(outsider, member):
    with pytest.raises(Http404):
        set_admin(actor=outsider, members=[member], is_admin=True)
