import json
import subprocess
import sys

import pytest

from tests.site import MANAGE


@pytest.mark.site
def test_a_week_goes_through_the_api_of_a_real_site(tmp_path):
    week = {
        "meets_at": "2020-02-06T16:00",
        "time_zone": "Europe/Oslo",
        "focus_paper": {"title": "Counting Sheep", "authors": "", "year": None},
        "leader": "Mia",
        "claims": [{"member": name, "paper": {"title": "Owls at Noon"}} for name in ("Mia", "Zoë")],
        "posts": [
            {
                "author": "Mia",
                "kind": "commentary",
                "related_paper": "Owls at Noon",
                "text": "Owls nap a lot.",
            }
        ],
    }
    (tmp_path / "week.json").write_text(json.dumps(week))

    command = [sys.executable, "-m", "benchmarks.replay", tmp_path]
    output = subprocess.check_output(command, cwd=MANAGE.parent, text=True)

    assert "Mia, Zoë: Owls at Noon" in output
    assert "No write-up: Zoë" in output
    assert "1 of 1 weeks are right." in output
