import io

import pytest
from django.core.management import CommandError, call_command

from readinggroup.groups.models import Member

from ..links import can_open

pytestmark = pytest.mark.django_db


def run(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


@pytest.fixture
def logins(tmp_path):
    run("create_group", "lab", "--name", "Lab", "--admin", "Ada@example.org")
    file = tmp_path / "class.csv"
    file.write_text('Student,SIS Login ID\nPoints Possible,\n"Lind, Zoe",zoe\n')
    return file


def test_a_roster_goes_in_is_mailed_and_comes_out(logins, mailoutbox):
    command = ("import_roster", "lab", logins, "--domain", "example.org")
    assert "Would add 1; 0 already there; 1 skipped." in run(*command, "--dry-run")
    assert Member.objects.count() == 1
    run(*command)
    assert "Added 0; 1 already there" in run(*command)
    assert [mail.to for mail in mailoutbox] == [["zoe@example.org"]]
    assert set(run("export_roster", "lab").splitlines()) == {
        "name,email,role,takes_part,joined",
        "ada,ada@example.org,admin,no,yes",
        "Zoe Lind,zoe@example.org,member,yes,no",
    }


def test_a_guessed_encoding_is_named(logins):
    logins.write_bytes("name;email\nJosé Núñez;jn@example.org".encode("cp1252"))
    output = run("import_roster", "lab", logins)
    assert "Added: José Núñez" in output
    assert "its encoding is a guess: cp1252" in output


def test_the_export_is_utf_8_whatever_the_terminal(logins, monkeypatch):
    Member.objects.update(name="Zoë 陈")
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    monkeypatch.setattr("sys.stdout", terminal)
    call_command("export_roster", "lab")
    assert "Zoë 陈,ada@example.org".encode() in terminal.buffer.getvalue()


def test_an_unclear_encoding_adds_nobody_until_the_host_names_it(logins):
    logins.write_bytes("name;email\nŁucja Dąbek;ld@example.org".encode("cp1250"))
    with pytest.raises(CommandError, match="--encoding cp1250 for “Łucja Dąbek”"):
        run("import_roster", "lab", logins)
    assert "Added: Łucja Dąbek" in run("import_roster", "lab", logins, "--encoding", "cp1250")
    with pytest.raises(CommandError, match="is not known"):
        run("import_roster", "lab", logins, "--encoding", "polish")


def test_links_to_a_loopback_address_bring_a_warning(logins, settings):
    command = ("import_roster", "lab", logins, "--domain", "example.org", "--dry-run")
    assert "READINGGROUP_URL" not in run(*command)
    settings.SITE_URL = "http://127.0.0.1:8000"
    assert "READINGGROUP_URL" in run(*command)


def test_refusals_name_the_cause(logins):
    new_group = ("--name", "Lab", "--admin", "bo@example.org")
    for command, cause in [
        (("import_roster", "lab", logins), "--domain"),
        (("export_roster", "nowhere"), "no group"),
        (("create_group", "lab", *new_group), "already a group"),
        (("create_group", "a b", *new_group), "Slug"),
        (("create_group", "new", *new_group, "--time-zone", "Mars"), "not a time zone"),
    ]:
        with pytest.raises(CommandError, match=cause):
            run(*command)


def test_the_hosts_link_and_token_take_up_places(client, group):
    for name in ("zoe", "tom"):
        group.members.create(name=name, email=f"{name}@example.org")
    [link] = run("sign_in_link", "Zoe@example.org").splitlines()
    [token] = run("api_token", "tom@example.org").splitlines()
    assert not group.members.filter(user=None).exists()
    assert client.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code == 200
    client.post(link)
    assert can_open(client, group)
