import json
import re
from datetime import date, timedelta
from html import unescape
from io import StringIO

import pytest
import time_machine
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.forms import Form
from django.utils import timezone

from officeportal.accounts import ratelimit
from officeportal.accounts.credentials import personal_credential
from officeportal.accounts.models import Token
from officeportal.accounts.tokens import issue_token
from officeportal.accounts.views.tokens import TokenForm
from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import App, hidden_fields
from tests.support.people import hire


def create_token(*arguments):
    call_command("create_token", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


def sign_in(client, user):
    client.force_login(user, "officeportal.accounts.backends.EmployeeBackend")
    return client


def test_it_prints_a_token_alone(people):
    (secret,) = create_token("e10001", "--read-only", "--days", "2").splitlines()
    credential = personal_credential(secret)
    assert (credential.user, credential.read_only) == (people.hr, True)
    with time_machine.travel(timezone.now() + timedelta(days=2, seconds=1)):
        assert personal_credential(secret) is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nobody", "no user named"),
        ("E9", "has left"),
        ("hr --days 0", "from 1 to"),
        ("hr --days 99999999", "from 1 to"),
    ],
)
def test_it_names_why_it_prints_no_token(people, arguments, cause):
    hire("E9", "孙八", end_date=date(2021, 1, 1))
    with pytest.raises(CommandError, match=cause):
        create_token(*arguments.split())


def test_it_shows_a_new_token_once_in_a_configuration(client, people):
    page = sign_in(client, people.li).post("/tokens/", {"name": "Laptop", "read_only": "on", "days": "30"})
    configuration = json.loads(unescape(re.search(r'id="configuration">(.*?)</pre>', page.text, re.DOTALL)[1]))
    entry = configuration["mcpServers"]["office-tools"]
    secret = entry["headers"]["Authorization"].removeprefix("Bearer ")
    assert (entry["url"], personal_credential(secret).read_only) == ("http://testserver/mcp", True)
    assert ("no-store" in page["Cache-Control"], secret in client.get("/tokens/").text) == (True, False)


def test_it_makes_one_token_when_the_page_is_reloaded(client, people):
    form = hidden_fields(sign_in(client, people.li).get("/tokens/")) | {"name": "Laptop"}
    made, reloaded = (client.post("/tokens/", form, follow=True) for _each in range(2))
    assert (Token.objects.count(), "opt_" in reloaded.text, "is made already" in reloaded.text) == (1, False, True)

    client.post("/tokens/", hidden_fields(made) | {"name": "Laptop"})
    assert Token.objects.count() == 2


def test_it_makes_no_token_for_a_session_that_ends_meanwhile(client, people, monkeypatch):
    def check_and_be_signed_out(form):
        User.objects.update(password="!")
        return Form.is_valid(form)

    monkeypatch.setattr(TokenForm, "is_valid", check_and_be_signed_out)
    sign_in(client, people.li).post("/tokens/", {"name": "Laptop"})
    assert Token.objects.count() == 0


def test_it_makes_no_token_from_a_bad_form(client, people):
    for form in ({"name": " "}, {"name": "a" * 101}, {"name": "a\0"}, {"name": "a", "days": "-1"}):
        assert "errorlist" in sign_in(client, people.li).post("/tokens/", form).text
    assert Token.objects.count() == 0


def test_it_lets_people_see_and_revoke_their_own_tokens_only(client, people):
    secret, revoke = issue_token(people.li, name="planted"), f"/tokens/{Token.objects.get().pk}/revoke/"
    assert "planted" not in sign_in(client, people.manager).post(revoke, follow=True).text
    assert personal_credential(secret).user == people.li
    sign_in(client, people.li).post(revoke)
    assert personal_credential(secret) is None


def test_it_lets_hr_revoke_an_employees_token_but_not_an_administrators(client, people):
    for user in (people.li, people.admin):
        issue_token(user)
        sign_in(client, people.hr).post(f"/admin/accounts/token/{user.tokens.get().pk}/delete/", {"post": "yes"})
    assert [token.user for token in Token.objects.all()] == [people.admin]


def test_it_disconnects_an_app_for_one_person_only(portal, people):
    mine, theirs = App(portal, people.li), App(portal, people.zhang)
    theirs.registration = mine.registration
    tokens = [mine.connect(), mine.connect("allow_reading"), theirs.connect()]
    page = mine.browser.get("/tokens/")
    (disconnect,) = re.findall(r'action="(/tokens/apps/[^"]+)"', page.text)
    mine.browser.post(disconnect, data=hidden_fields(page))
    callers = [Caller(portal, headers={"Authorization": f"Bearer {each['access_token']}"}) for each in tokens]
    assert [caller.post("ping").status_code for caller in callers] == [401, 401, 200]
    assert mine.refresh(tokens[0]).status_code == 400


def test_it_lets_a_user_in_again_a_minute_after_their_first_request(people, settings):
    settings.RATE_LIMIT = 2
    with time_machine.travel(timezone.now(), tick=False) as clock:
        assert [ratelimit.seconds_to_wait(people.li) for _each in range(3)] == [0, 0, 60]
        clock.shift(59.5)
        assert ratelimit.seconds_to_wait(people.li) == 1
        clock.shift(1)
        assert ratelimit.seconds_to_wait(people.li) == 0


@pytest.mark.parametrize("is_served", [False, True])
def test_it_shows_the_address_for_sse_while_that_is_served(client, people, settings, is_served):
    settings.MCP_SESSIONS = is_served
    client.force_login(people.li, "officeportal.accounts.backends.EmployeeBackend")
    assert ("http://testserver/sse" in client.get("/tokens/").text) == is_served
