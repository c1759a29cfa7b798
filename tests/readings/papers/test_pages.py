import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from readings.papers import pdf
from readings.papers.actions import add_paper
from readings.papers.forms import PaperField
from tests import cast

from .samples import TITLE, pdf_with


class UploadForm(forms.Form):
    paper = PaperField(takes_pdf=True)


def upload(content, text="", name="paper.pdf"):
    return UploadForm({"paper": text}, {"paper_pdf": SimpleUploadedFile(name, content)})


def url(name, paper):
    return reverse(f"papers:{name}", args=["lab", paper.pk])


def correct(client, paper, **changes):
    form = client.get(url("correct", paper)).context["form"]
    shown = {field.name: field.value() or "" for field in form}
    initial = {f"initial-{name}": value for name, value in shown.items()}
    return client.post(url("correct", paper), shown | initial | changes)


@pytest.mark.parametrize(
    ("content", "identifiers"),
    [
        (pdf_with("https://doi.org/10.5555/Mud.7 Received 2020"), {"doi": "10.5555/mud.7"}),
        (pdf_with("See 10.5555/x. arXiv:2101.00001v2 [cs.CL] 2 Jan"), {"arxiv_id": "2101.00001"}),
        (pdf_with("Mud", Subject="Coasts, doi:10.5555/mud"), {"doi": "10.5555/mud"}),
        (pdf_with("10.1145/nnnnnnn.nnnnnnn, after arXiv:2101.00001"), {}),
        (b"%PDF-1.4 cut off", {}),
    ],
    ids=["printed", "stamp", "metadata", "template", "damaged"],
)
def test_a_pdf_names_itself(content, identifiers):
    assert pdf.read(content).identifiers == identifiers


def test_an_uploaded_pdf_opens_for_members_only(leader, member, outsider, signed_in, client):
    form = upload(content := pdf_with("doi:10.5555/mud", Title=TITLE))
    assert form.is_valid()
    paper = add_paper(actor=leader, paper=form.cleaned_data["paper"])
    assert (paper.title, paper.doi) == (TITLE, "10.5555/mud")
    paper.group.privacy = "public"
    paper.group.save()
    assert signed_in(member).get(url("pdf", paper)).getvalue() == content
    assert signed_in(outsider).get(url("pdf", paper)).status_code == 404
    assert client.get(url("pdf", paper)).status_code == 302


def test_a_file_that_is_no_pdf_is_refused_and_the_text_is_kept():
    form = upload(b"<script>", text="Mud moves")
    assert "not a PDF" in form.errors["paper"][0]
    assert "Mud moves" in str(form["paper"])


def test_a_pdf_that_says_nothing_asks_for_the_title():
    form = upload(pdf_with("Mud", Title="Microsoft Word - final.doc"))
    assert "Type the title" in form.errors["paper"][0]


def test_only_a_leader_or_an_admin_removes_a_pdf(admin, member, signed_in):
    paper = cast.make_paper(admin.group, TITLE)
    correct(signed_in(member), paper, pdf=SimpleUploadedFile("a.pdf", pdf_with("Mud")))
    paper.refresh_from_db()
    assert signed_in(member).post(url("remove_pdf", paper)).status_code == 403
    signed_in(admin).post(url("remove_pdf", paper))
    assert not paper.pdf.storage.exists(paper.pdf.name)


def test_a_paper_with_no_title_asks_for_one(member, signed_in):
    client, paper = signed_in(member), add_paper(actor=member, paper="https://example.org/mud")
    assert "needs a title" in client.get(url("details", paper)).text
    correct(client, paper, title=TITLE, authors="Okafor, A., Chen, M.")
    paper.refresh_from_db()
    assert (paper.title, paper.authors) == (TITLE, ["A. Okafor", "M. Chen"])
    assert paper.corrected == ["authors", "title"]


def test_naming_a_link_joins_it_to_the_paper_of_that_name(member, signed_in):
    known = add_paper(actor=member, paper=TITLE)
    link = add_paper(actor=member, paper="https://example.org/mud")
    correct(signed_in(member), link, title=TITLE.lower(), year=2020)
    assert list(member.group.papers.values_list("pk", "year")) == [(known.pk, 2020)]


def test_a_wrong_doi_stops_leading_to_the_paper(member, signed_in):
    paper = add_paper(actor=member, paper=f"{TITLE} 10.5555/wrong")
    correct(signed_in(member), paper, doi="https://doi.org/10.5555/Right")
    assert add_paper(actor=member, paper="10.5555/right") == paper
    assert add_paper(actor=member, paper="10.5555/wrong") != paper


@pytest.mark.parametrize(
    "change", [{"doi": "mud"}, {"arxiv_id": "12"}, {"url": "ftp://example.org/a"}, {"title": ""}]
)
def test_a_bad_correction_is_explained(member, signed_in, change):
    reply = correct(signed_in(member), cast.make_paper(member.group, TITLE), **change)
    assert reply.context["form"].errors.keys() == change.keys()


def correction_form(client, paper):
    """Sends the form as it is now, however often and however much later."""
    shown = {f.name: f.value() or "" for f in client.get(url("correct", paper)).context["form"]}
    shown |= {f"initial-{name}": value for name, value in shown.items()}

    def send(pdf=None, **changes):
        files = {"pdf": SimpleUploadedFile("a.pdf", pdf)} if pdf else {}
        return client.post(url("correct", paper), shown | changes | files, follow=True).text

    return send


def test_a_correction_sent_twice_is_made_once(member, signed_in):
    paper, content = cast.make_paper(member.group, TITLE), pdf_with("Mud")
    send, rows = correction_form(signed_in(member), paper), []
    for _ in range(2):
        assert "details are saved" in send(year=2020, authors="Amara Okafor", pdf=content)
        rows.append(member.group.papers.values().get())
    assert rows[0] == rows[1]


def test_an_older_page_undoes_no_correction_and_drops_no_file_unsaid(member, signed_in):
    paper = cast.make_paper(member.group, TITLE)
    send = correction_form(signed_in(member), paper)
    send(year=2020, pdf=pdf_with("Mud"))
    assert "has a PDF already" in send(venue="Coasts", pdf=pdf_with("Sand"))
    paper.refresh_from_db()
    assert (paper.year, paper.venue) == (2020, "Coasts")


def test_naming_a_link_twice_leaves_the_known_paper_its_title(member, signed_in):
    add_paper(actor=member, paper=TITLE)
    link = add_paper(actor=member, paper="https://example.org/mud")
    send = correction_form(signed_in(member), link)
    assert all("is now one paper with" in send(title=TITLE.lower()) for _ in range(2))
    assert member.group.papers.get().title == TITLE


def test_removing_a_pdf_again_spares_a_newer_one(admin, signed_in):
    paper, client = cast.make_paper(admin.group, TITLE), signed_in(admin)
    correction_form(client, paper)(pdf=pdf_with("Mud"))
    paper.refresh_from_db()
    seen = {"seen": paper.pdf_fingerprint}
    assert seen["seen"] in client.get(url("correct", paper)).text
    for _ in range(2):
        assert "is removed" in client.post(url("remove_pdf", paper), seen, follow=True).text
    correction_form(client, paper)(pdf=pdf_with("Sand"))
    assert "It was kept" in client.post(url("remove_pdf", paper), seen, follow=True).text
    assert client.get(url("pdf", paper)).getvalue() == pdf_with("Sand")
