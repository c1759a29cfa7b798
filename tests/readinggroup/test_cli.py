from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.site import new_site

pytestmark = pytest.mark.site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with new_site(tmp_path_factory.mktemp("site")) as site:
        yield site


def test_first_commands_at_once_prepare_one_site_and_print_only_their_own_output(site):
    with ThreadPoolExecutor() as pool:
        counts = list(pool.map(site.shell, ["print(Group.objects.count())"] * 2))
    assert counts == ["0", "0"]
    everything = [site.data_dir, *site.data_dir.rglob("*")]
    assert [path for path in everything if path.stat().st_mode & 0o077] == []


def test_help_lists_our_commands_by_their_hyphenated_names(site):
    assert "\n  create-group " in site.run("--help").stdout
    assert "--replace" in site.run("help", "restore").stdout


@pytest.mark.parametrize(
    ("arguments", "environment", "words"),
    [
        (["bakup"], {}, "Did you mean “backup”?"),
        (["backup"], {}, "required: FILE"),
        (["restore", "missing.zip"], {}, "missing.zip: No such file"),
        (["serve", "--port", "99999"], {}, "from 1 to 65535"),
        (["create-group", "lab", "--name", "Lab", "--admin", "nobody"], {}, "address"),
        (["doctor"], {"READINGGROUP_URL": "example.org"}, "READINGGROUP_URL must look like"),
    ],
)
def test_a_refusal_is_one_line(site, arguments, environment, words):
    result = site.run(*arguments, check=False, **environment)
    [line] = result.stderr.splitlines()
    assert words in line
    assert (result.returncode, result.stdout) == (1, "")


def test_an_https_address_is_all_that_the_deployment_check_needs(site):
    https = {"READINGGROUP_URL": "https://reading.example.org"}
    assert "no issues" in site.run("check", "--deploy", "--fail-level=WARNING", **https).stdout


def test_the_migrations_match_the_models(site):
    assert "No changes" in site.run("makemigrations", "--check", "--dry-run").stdout
