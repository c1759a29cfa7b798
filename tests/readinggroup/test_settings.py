import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from readinggroup.cli import HOST_VARIABLES

ROOT = Path(__file__).parents[2]
PRINT_SETTINGS = """
import json, readinggroup.settings as settings
print(json.dumps({k: v for k, v in vars(settings).items() if k.isupper()}, default=str))
"""


@pytest.fixture
def load(tmp_path):
    """load(**environment) is the settings that a new process gets, or its last words."""

    def load_settings(**environment):
        ours = {k: v for k, v in os.environ.items() if not k.startswith(HOST_VARIABLES)}
        result = subprocess.run(
            [sys.executable, "-c", PRINT_SETTINGS],
            env=ours | {"READINGGROUP_DATA_DIR": str(tmp_path)} | environment,
            cwd=ROOT,
            capture_output=True,
            text=True,
        )
        return result.stderr.splitlines()[-1] if result.returncode else json.loads(result.stdout)

    return load_settings


def test_first_starts_at_once_agree_on_an_owner_only_secret(load, tmp_path):
    with ThreadPoolExecutor() as pool:
        secrets = set(pool.map(lambda _: load()["SECRET_KEY"], range(3)))
    assert secrets == {(tmp_path / "secret").read_text()}
    assert (tmp_path / "secret").stat().st_mode & 0o077 == 0


def test_the_environment_wins_over_the_settings_file(load, tmp_path):
    (tmp_path / "settings.env").write_bytes(
        b"\xef\xbb\xbfREADINGGROUP_URL = https://Reading.example.org/  # ours\r\n"
        b"READINGGROUP_PAPER_LOOKUP=off\r\n"
        b'EMAIL_URL="smtp+tls://lab%40example.org:p%23ss@smtp.example.org"\r\n'
    )
    found = load(READINGGROUP_PAPER_LOOKUP="on", DATABASE_URL="", EMAIL_URL="")
    assert found["SITE_URL"] == "https://reading.example.org"
    assert found["PAPER_LOOKUP"]
    assert (found["EMAIL_PORT"], found["EMAIL_USE_TLS"]) == (587, True)
    assert found["EMAIL_HOST_PASSWORD"] == "p#ss"
    assert found["DEFAULT_FROM_EMAIL"] == "lab@example.org"


def test_a_line_of_the_settings_file_that_sets_nothing_is_refused(load, tmp_path):
    (tmp_path / "settings.env").write_text("# Mail\n\nsmtp://me:hunter2@host\n")
    refusal = load()
    assert "Line 3 of" in refusal
    assert "hunter2" not in refusal


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("READINGGROUP_URL", "reading.example.org"),
        ("READINGGROUP_URL", "https://example.org/reading"),
        ("READINGGROUP_PAPER_LOOKUP", "of"),
        ("READINGGROUP_SECRET_KEY", "hunter2"),
        ("DATABASE_URL", "mysql://me:hunter2@host/db"),
        ("EMAIL_URL", "smtp://me:hunter2/x@host"),
        ("CELERY_BROKER_URL", "localhost:6379"),
        ("DEFAULT_FROM_EMAIL", "Our Lab"),
    ],
)
def test_a_bad_setting_is_named_and_no_password_is(load, name, value):
    refusal = load(**{name: value})
    assert "ImproperlyConfigured" in refusal
    assert name in refusal
    assert "hunter2" not in refusal


def test_every_variable_is_documented():
    source = "".join(file.read_text() for file in (ROOT / "readinggroup/settings").glob("*.py"))
    names = set(re.findall(r'(?:variable|switch|_service_url|env\.\w+)\(\s*"([A-Z_0-9]+)"', source))
    manual = (ROOT / "docs/settings.md").read_text()
    assert len(names) > 10
    assert {name for name in names if f"`{name}`" not in manual} == set()
