import pytest

from readinggroup.groups.roster.importing import import_roster
from readinggroup.groups.roster.reading import read_roster


@pytest.fixture
def invite():
    """invite(admin) puts Zoë on their group's roster, and returns her place."""

    def add(actor, email="zoe@example.org"):
        import_roster(actor=actor, roster=read_roster(f"Zoë Lind <{email}>"))
        return actor.group.members.get(email=email)

    return add
