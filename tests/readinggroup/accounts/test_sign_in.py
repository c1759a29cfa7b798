from datetime import timedelta

import pytest
import time_machine
from django.test import Client, RequestFactory
from django.utils import timezone

from readinggroup.accounts.actions import make_sign_in_link
from readinggroup.accounts.limits import network_of
from readinggroup.accounts.models import Attempt, Session, Ticket, User
from readinggroup.accounts.own_account import set_password
from readinggroup.accounts.tasks import tidy
from readinggroup.outbox.models import Message
from tests.site import new_site

from ..links import can_open, code_in, link_in, user_of

PASSWORD = "seven blue herons"


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def ask_for_mail(client, email, destination="/"):
    return client.post(f"/sign-in/?next={destination}", {"email": email}, follow=True)


def try_password(client, email, password, destination="/"):
    return client.post(f"/sign-in/?next={destination}", {"email": email, "password": password})


def test_a_password_signs_in_and_returns_to_the_task(client, member):
    set_password(user=member.user, password=PASSWORD)
    response = try_password(client, "MIA@example.org", PASSWORD, "/g/lab/people/")
    assert response.url == "/g/lab/people/"
    assert user_of(client) == member.user


@pytest.mark.parametrize(
    "destination", ["//example.com/", "https://example.com", "/%5Cexample.com"]
)
def test_sign_in_never_leads_to_another_site(client, member, destination):
    set_password(user=member.user, password=PASSWORD)
    assert try_password(client, member.email, PASSWORD, destination).url == "/"


def test_the_mailed_link_works_once_in_a_new_browser(client, member, deliver):
    ask_for_mail(client, member.email, "/g/lab/people/")
    [mail] = deliver()
    phone = Client()
    phone.head(link_in(mail))
    assert phone.get(link_in(mail)).text.count("<form") == 1
    assert user_of(phone) is None

    assert phone.post(link_in(mail)).url == "/g/lab/people/"
    assert user_of(phone) == member.user
    assert Client().post(link_in(mail)).status_code == 410


def test_the_mailed_code_works_once(client, member, deliver):
    ask_for_mail(client, member.email, "/g/lab/people/")
    [mail] = deliver()
    assert "wrong or too old" in client.post("/sign-in/code/", {"code": "1"}).text
    assert client.post("/sign-in/code/", {"code": f" {code_in(mail)}"}).url == "/g/lab/people/"
    assert user_of(client) == member.user
    assert Client().post(link_in(mail)).status_code == 410


def test_link_and_code_last_fifteen_minutes(client, member, deliver):
    ask_for_mail(client, member.email)
    [mail] = deliver()
    with later(minutes=14):
        assert client.get(link_in(mail)).status_code == 200
    with later(minutes=16):
        client.post(link_in(mail))
        client.post("/sign-in/code/", {"code": code_in(mail)})
        assert user_of(client) is None


def test_the_database_holds_neither_link_nor_code(client, member, deliver):
    ask_for_mail(client, member.email)
    [mail] = deliver()
    stored = str([*Message.objects.values(), *Ticket.objects.values()])
    assert code_in(mail) not in stored
    assert link_in(mail).strip("/").rpartition(".")[2] not in stored


def test_an_unknown_address_is_answered_like_a_known_one(member, deliver):
    for email in (member.email, "who@example.org"):
        assert "a mail is on its way" in ask_for_mail(Client(), email).text
        assert "do not match" in try_password(Client(), email, "guess").text
    assert [mail.to for mail in deliver()] == [[member.email]]
    assert not User.objects.filter(email="who@example.org").exists()


def test_someone_invited_gets_in_from_any_group_mail(client, group, deliver):
    group.members.create(name="Zoë Lind", email="zoe@example.org", invited_at=timezone.now())
    ask_for_mail(client, "zoe@example.org")
    client.post(link_in(deliver()[0]))
    assert can_open(client, group)
    assert user_of(client).name == "Zoë Lind"


def test_guessing_a_password_is_stopped_for_a_while(client, member):
    set_password(user=member.user, password=PASSWORD)
    for _ in range(10):
        try_password(client, member.email, "guess")
    assert "too many tries" in try_password(client, member.email, PASSWORD).text
    with later(minutes=16):
        assert try_password(client, member.email, PASSWORD).status_code == 302


def test_guesses_are_counted_across_processes(tmp_path):
    guess = (
        "from django.test import Client\n"
        "client, form = Client(SERVER_NAME='127.0.0.1'), {'email': 'a@b.org', 'password': 'x'}\n"
        "print(sum('too many' in client.post('/sign-in/', form).text for _ in range(6)))"
    )
    with new_site(tmp_path) as site:
        assert [site.shell(guess), site.shell(guess)] == ["0", "2"]


def test_right_passwords_do_not_count_as_guesses(member):
    set_password(user=member.user, password=PASSWORD)
    assert {try_password(Client(), member.email, PASSWORD).status_code for _ in range(12)} == {302}


def test_guessing_a_code_is_stopped(client, member, deliver):
    ask_for_mail(client, member.email)
    for _ in range(10):
        client.post("/sign-in/code/", {"code": "0"})
    assert "too many tries" in client.post("/sign-in/code/", {"code": code_in(deliver()[0])}).text


def test_nobody_can_be_flooded_with_sign_in_mail(client, member, deliver):
    for _ in range(7):
        ask_for_mail(client, member.email)
    assert len(deliver()) == 5


def test_an_ipv6_subscriber_is_one_network():
    first, second, other = (
        network_of(RequestFactory().get("/", REMOTE_ADDR=address))
        for address in ("2001:db8::1", "2001:db8::2", "2001:db8:1::1")
    )
    assert first == second != other


def test_without_mail_the_host_can_let_someone_back_in(client, member, settings):
    settings.MAIL_IS_SET_UP = False
    assert "whoever runs the site" in client.get("/sign-in/").text
    client.post(make_sign_in_link(member.email))
    assert client.post("/account/password/", {"password": PASSWORD}).url == "/account/"
    assert try_password(Client(), member.email, PASSWORD).status_code == 302


def test_a_login_lasts_ninety_days_and_is_then_tidied_away(client, member):
    client.post(make_sign_in_link(member.email))
    ask_for_mail(Client(), member.email)
    with later(days=89):
        assert user_of(client) == member.user
    with later(days=91):
        assert user_of(client) is None
        tidy()
    assert not any(model.objects.exists() for model in (Session, Ticket, Attempt))


def test_signing_out_ends_the_login_on_the_server(signed_in, member):
    client, copy = signed_in(member), Client()
    copy.cookies["sessionid"] = client.cookies["sessionid"].value
    assert client.get("/sign-out/").status_code == 405
    assert "signed-out.js" in client.post("/sign-out/", follow=True).text
    assert user_of(copy) is None


def test_finding_the_user_takes_two_queries(signed_in, member, django_assert_num_queries):
    client = signed_in(member)
    with django_assert_num_queries(3):  # The third finds their group.
        assert client.get("/").url == "/g/lab/"


def test_a_link_warns_of_the_password_that_it_will_drop(member, client):
    User.objects.create(unproved_email="zoe@example.org", password="chosen before")
    ticket = Ticket.objects.create(
        purpose=Ticket.Purpose.SIGN_IN,
        email="zoe@example.org",
        expires_at=timezone.now() + timedelta(minutes=1),
    )
    assert "is dropped" in client.get(ticket.link).text
    assert "is dropped" not in client.get(make_sign_in_link(member.email)).text
