import pytest

from .moments import NOW


@pytest.fixture
def monday(time_machine):
    time_machine.move_to(NOW, tick=False)
