from posts.archive.leaving.actions import delete_account
from readinggroup.groups.roster.actions import remove_members
from readinggroup.groups.roster.importing import plan_import
from readinggroup.groups.roster.reading import read_roster
from tests.readinggroup.links import change_address

from .term import exported, imported


def test_a_moved_group_knows_earlier_addresses(admin, member, peer, leader, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    old_list = read_roster("\n".join(each.email for each in (member, peer, leader)))
    remove_members(actor=admin, members=[member])
    change_address(member.user, "mia@example.net")
    change_address(leader.user, "lee@example.net")
    delete_account(user=peer.user, remove_writing=False)
    entries = exported(admin.group)

    settings.SECRET_KEY = "another secret " * 4
    plan = plan_import(imported(entries), old_list)
    holders = [each and (each.name, bool(each.removed_at)) for each in plan.recognised.values()]
    assert (plan.new, holders) == ([], [("Mia Member", True), None, ("Lee Leader", False)])
