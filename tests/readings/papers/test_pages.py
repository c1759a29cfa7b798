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
