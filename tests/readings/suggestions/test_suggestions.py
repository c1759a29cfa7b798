import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from readings.actions import cancel_reading
from readings.suggestions.actions import MAX_ENTRIES, import_suggestions, suggest_paper
from tests import cast


def url(name, *args):
    return reverse(f"suggestions:{name}", args=["lab", *args])


def listed(client):
    return [(str(row.paper), row.vote_count) for row in client.get(url("index")).context["page"]]


def bibliography(count):
    return "".join(f"@misc{{a{n}, title={{Mud {n}}}, doi={{10.5555/{n}}}}}\n" for n in range(count))


def upload(client, content):
    return client.post(url("import"), {"file": SimpleUploadedFile("library.bib", content)})


def test_the_most_wanted_comes_first(member, peer, signed_in):
    client = signed_in(member)
    suggest_paper(actor=peer, paper="Mud moves", reason="Short")
    suggest_paper(actor=peer, paper="Sand stays")
    client.post(url("index"), {"paper": "mud moves!", "reason": "<b>New</b>"})
    assert listed(client) == [("Mud moves", 2), ("Sand stays", 1)]
    page = client.get(url("index")).text
    assert "Pat Peer:</bdi> <bdi>Short<" in page
    assert "Mia Member:</bdi> <bdi>&lt;b&gt;New" in page


def test_a_vote_counts_once_and_can_be_taken_back(member, peer, signed_in):
    client, suggestion = signed_in(member), suggest_paper(actor=peer, paper="Mud moves")
    for vote, count in [("yes", 2), ("yes", 2), ("no", 1)]:
        client.post(url("vote", suggestion.pk), {"vote": vote})
        assert listed(client) == [("Mud moves", count)]


def test_the_leader_picks_one_in_one_click(leader, member, signed_in):
    date = cast.make_reading(leader.group, "", leader=leader, status="planned")
    suggestion = suggest_paper(actor=member, paper="Mud moves")
    client, choose = signed_in(leader), url("choose", suggestion.pk, date.pk)
    assert choose in client.get(url("index")).text
    assert signed_in(member).post(choose).status_code == 403
    client.post(choose)
    assert (date.papers, listed(client)) == ([suggestion.paper], [])
    cancel_reading(actor=leader, reading=date)
    assert listed(client) == [("Mud moves", 1)]


def test_a_paper_on_the_schedule_is_not_suggested(member, reading, signed_in):
    reply = signed_in(member).post(url("index"), {"paper": str(reading)})
    assert "on the schedule already" in reply.text


def test_only_its_author_or_an_admin_removes_a_suggestion(admin, member, peer, signed_in):
    remove = url("remove", suggest_paper(actor=member, paper="Mud moves").pk)
    assert signed_in(peer).post(remove).status_code == 403
    signed_in(admin).post(remove)
    assert listed(signed_in(member)) == []


def test_withdrawing_a_suggestion_takes_only_ones_own_vote_and_reason(member, peer, signed_in):
    suggestion = suggest_paper(actor=member, paper="Mud moves", reason="Short")
    suggest_paper(actor=peer, paper="Mud moves", reason="New")
    client = signed_in(member)
    assert "so it stays" in client.post(url("remove", suggestion.pk), follow=True).text
    assert listed(client) == [("Mud moves", 1)]
    assert [(each.member, each.text) for each in suggestion.reasons.all()] == [(peer, "New")]


def test_an_admins_removal_can_be_undone_with_every_vote(admin, member, peer, signed_in):
    suggestion = suggest_paper(actor=member, paper="Mud moves")
    suggest_paper(actor=peer, paper="Mud moves")
    client = signed_in(admin)
    assert "Put back" in client.post(url("remove", suggestion.pk), follow=True).text
    assert (
        signed_in(member).post(url("remove", suggestion.pk), {"do": "restore"}).status_code == 403
    )
    client.post(url("remove", suggestion.pk), {"do": "restore"})
    assert listed(client) == [("Mud moves", 2)]


@pytest.mark.parametrize("remover", ["member", "admin"])
def test_a_vote_from_a_stale_page_is_told_why_it_did_not_count(
    request, member, peer, signed_in, remover
):
    suggestion, client = suggest_paper(actor=member, paper="Mud moves"), signed_in(peer)
    signed_in(request.getfixturevalue(remover)).post(url("remove", suggestion.pk))
    reply = client.post(url("vote", suggestion.pk), {"vote": "yes"}, headers={"HX-Request": "true"})
    assert reply["HX-Refresh"] == "true"
    assert "has been taken off the list" in client.get(url("index")).text
    assert not peer.votes.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_import_reports_what_it_skipped(member, reading, signed_in, encoding):
    text = f"""@article{{a, title={{Marées et vasières}}, author={{Müller, Zoë}}}}
        @article{{b, title={{MARÉES et vasières}}}}
        @article{{c, author={{Nobody}}}}
        @article{{d, title={{Unclosed}}
        @article{{e, title={{{reading}}}}}"""
    client = signed_in(member)
    report = upload(client, text.encode(encoding)).context["report"]
    assert [(entry.line, entry.problem) for entry in report.skipped] == [
        (2, "It repeats the entry on line 1."),
        (3, "It has no title, DOI or link."),
        (4, "A brace, quote or comma is missing."),
        (5, "It is the focus paper of a reading."),
    ]
    assert upload(client, text.encode(encoding)).context["report"].added == 0
    assert listed(client) == [("Marées et vasières", 0)]


@pytest.mark.parametrize(
    ("content", "advice"),
    [(b"\x89PNG\0\0", "No entry was found"), (bibliography(MAX_ENTRIES + 1).encode(), "Split it")],
    ids=["image", "too many"],
)
def test_a_file_that_cannot_be_imported_adds_nothing(member, signed_in, content, advice):
    assert advice in upload(signed_in(member), content).text
    assert not member.group.papers.exists()


def test_queries_do_not_grow_with_the_list(member, signed_in):
    client, counts = signed_in(member), []
    client.get(url("index"))
    for size in (2, 20):
        with CaptureQueriesContext(connection) as importing:
            import_suggestions(
                actor=member,
                text=bibliography(size)
                .replace("Mud", f"Mud {size}.")
                .replace("5555/", f"5555/{size}."),
            )
        counts.append(len(importing))
        with CaptureQueriesContext(connection) as listing:
            client.get(url("index"))
        counts.append(len(listing))
    assert counts[:2] == counts[2:]
