import sys
from pathlib import Path

import pytest

from tests.site import new_site

from .released import FACTS


@pytest.fixture
def site(tmp_path):
    """An empty site whose clock starts where the fixtures' stopped, so their mail still waits."""
    with new_site(tmp_path, TEST_NOW=FACTS["now"]) as site:
        site.program = [sys.executable, Path(__file__).with_name("clock.py")]
        yield site
