"""The rules of company sign-in, against a real provider. The whole trip is in tests/browser/session."""

import threading
import time
from datetime import date, timedelta

import httpx
import pytest
import time_machine
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.test import Client

from officeportal.accounts import password_links, tokens
from officeportal.accounts.backends import BACKEND
from officeportal.accounts.exposures import recording
from officeportal.accounts.identities import links
from officeportal.accounts.models import Exposure, OutsideIdentity
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.asgi.handshake import Handshake
from tests.support.people import PASSWORD, hire
from tests.support.processes import free_port, http_request, manage
from tests.support.stand_ins.sign_in_provider import CLAIM, SignInProvider

LOGIN, LINK, PROFILE = "/accounts/company/login/", "/accounts/company/link/", "/accounts/profile/"
DISCOVERY = "/.well-known/openid-configuration"
FAILED, DOWN, EXPIRED = "Company sign-in failed.", "does not answer", "has expired, or began in another browser"


@pytest.fixture(scope="module")
def _provider():
    with SignInProvider() as provider:
        yield provider


@pytest.fixture
def provider(_provider, transactional_db, people, settings, caplog):
    _provider.reset()
    for name, value in _provider.register("http://testserver").items():
        setattr(settings, name, value)
    _provider.add("zhang", "E10086")
    yield _provider
    logged = "\n".join(each.getMessage() for each in caplog.get_records("call") if not each.name.startswith("authlib"))
    assert [secret for secret in _provider.secrets if secret in logged] == []


def callback_for(client, subject="zhang", start=LOGIN, **form):
    """Where the provider sends the browser back to."""
    address = client.post(start, form)["Location"]
    return http_request("POST", address, data={"sub": subject}).headers["location"]


def arrive(client, callback):
    """The sign-in or profile page after a refusal. The destination is not opened otherwise."""
    response = client.get(callback)
    return client.get(response["Location"]) if response["Location"].startswith("/accounts/") else response


def sign_in(client, subject="zhang", start=LOGIN, **form):
    return arrive(client, callback_for(client, subject, start, **form))


def who(client):
    response = client.get(PROFILE)
    return response.wsgi_request.user if response.status_code == 200 else None


def promote(user):
    user.is_superuser = True
    user.save()


def test_it_links_by_the_claim_and_takes_nothing_else_from_the_provider(provider, client, people):
    provider.add("zhang", "e10086", name="Boss", email="boss@example.com", groups=["HR"], is_superuser=True)
    before = list(User.objects.order_by("pk").values("username", "first_name", "email", "password"))

    assert sign_in(client)["Location"] == "/"

    assert who(client) == people.zhang
    assert links.find(links.OutsideAccount("oidc", provider.url, "zhang")).proof == "number"
    assert list(User.objects.order_by("pk").values("username", "first_name", "email", "password")) == before
    assert access.roles_by_user(people.zhang) == {}
    allauth = [model for model in apps.get_models() if model.__module__.startswith("allauth.")]
    assert len(allauth) == 5
    assert [model for model in allauth if model.objects.exists() or admin.site.is_registered(model)] == []
    assert not any(secret in str(dict(client.session)) for secret in provider.secrets)


@pytest.mark.parametrize("value", [7001, "7001", " ７００１ ", ["7001"]])
@pytest.mark.parametrize("lacking", ["id_token", "userinfo"])
def test_it_reads_a_claim_from_either_place_and_as_a_number(provider, client, value, lacking):
    user = hire("7001", "赵六")
    provider.add("zhao", value)
    setattr(provider, lacking, {CLAIM: None})
    sign_in(client, "zhao")
    assert who(client) == user


@pytest.mark.parametrize("value", [None, "", True, 1.5, ["E10086", "E10087"], {"id": "E10086"}])
def test_it_refuses_a_claim_that_is_no_employee_id(provider, client, value):
    provider.add("odd", value)
    assert "has no employee ID" in sign_in(client, "odd").text
    assert not OutsideIdentity.objects.exists()


def test_it_needs_no_userinfo_once_linked(provider, client, people):
    sign_in(Client())
    provider.id_token, provider.faults["/userinfo"] = {CLAIM: None}, lambda: ("", 500)
    sign_in(client)
    assert who(client) == people.zhang


def test_it_trusts_no_claim_unless_one_is_named(provider, client, settings, people):
    settings.OIDC_EMPLOYEE_CLAIM = ""
    provider.add("zhang", "E10086", preferred_username="E10086")
    assert "link it on your profile page" in sign_in(client).text
    client.force_login(people.zhang, BACKEND)
    assert "Your company account is linked." in sign_in(client, start=LINK).text
    sign_in(other := Client())
    assert who(other) == people.zhang


@pytest.mark.parametrize(
    ("answer", "changes", "cause"),
    [
        ("id_token", {"iss": "https://other.example"}, "InvalidIssuerError"),
        ("id_token", {"aud": "another-app"}, "InvalidAudienceError"),
        ("id_token", {"azp": "another-app"}, "azp"),
        ("id_token", {"exp": 1}, "ExpiredSignatureError"),
        ("id_token", {"exp": None}, "exp is missing"),
        ("id_token", {"nonce": "another"}, "nonce"),
        ("id_token", {"sub": None}, "sub is missing"),
        ("id_token", {"sub": "a\0b"}, "sub is missing"),
        ("id_token", {"sub": "a" * 256}, "sub is missing"),
        ("id_token", {"sub": "someone else", CLAIM: None}, "another sub"),
        ("discovery", {"issuer": "https://other.example"}, "not OIDC_ISSUER"),
        ("discovery", {"authorization_endpoint": "http://sso.example/authorize"}, "without https"),
        ("discovery", {"token_endpoint": None}, "malformed"),
    ],
)
def test_it_refuses_an_answer_that_fails_a_check(provider, client, caplog, answer, changes, cause):
    callback = callback_for(client)
    setattr(provider, answer, changes)
    assert FAILED in arrive(client, callback).text
    assert cause in caplog.text
    assert (who(client), OutsideIdentity.objects.count()) == (None, 0)


@pytest.mark.parametrize("body", ["<html>", "[]", '{"access_token": "a"}', '{"access_token": "a", "id_token": 5}'])
def test_it_refuses_a_malformed_token_response(provider, client, body):
    provider.faults["/oauth2/token"] = lambda: (body, {"Content-Type": "application/json"})
    assert FAILED in sign_in(client).text


def test_it_logs_only_the_code_of_a_providers_error(provider, client, settings, caplog):
    error = {"error": "invalid_client", "error_description": f"{settings.OIDC_CLIENT_SECRET} is wrong"}
    provider.faults["/oauth2/token"] = lambda: (error, 401)
    assert FAILED in sign_in(client).text
    assert "token: invalid_client" in caplog.text


def test_it_takes_a_state_once_soon_and_in_the_same_browser(provider, client, people):
    callback = callback_for(client)
    assert EXPIRED in arrive(Client(), callback).text
    assert EXPIRED in arrive(client, "/accounts/company/callback/?code=abc").text
    assert arrive(client, callback)["Location"] == "/"
    assert EXPIRED in arrive(client, callback).text
    callback = callback_for(late := Client())
    with time_machine.travel(time.time() + timedelta(minutes=11).seconds):
        assert EXPIRED in arrive(late, callback).text


@pytest.mark.parametrize(("error", "told"), [("access_denied", "was cancelled"), ("invalid_scope", FAILED)])
def test_it_keeps_the_destination_after_the_providers_no(provider, client, error, told):
    state = httpx.URL(client.post(LOGIN, {"next": "/rooms/"})["Location"]).params["state"]
    page = arrive(client, f"/accounts/company/callback/?error={error}&state={state}")
    assert told in page.text
    assert page.context["next"] == "/rooms/"


@pytest.mark.parametrize("asked", ["https://other.example/", "//other.example/", "/\\other.example", "rooms", ""])
def test_it_follows_only_its_own_paths(provider, client, asked):
    assert sign_in(client, next=asked)["Location"] == "/"


def test_it_gives_the_public_address_as_the_redirect_uri(provider, client, settings):
    settings.PUBLIC_URL = "https://office.example.com"
    asked = httpx.URL(client.post(LOGIN)["Location"]).params
    assert asked["redirect_uri"] == "https://office.example.com/accounts/company/callback/"
    assert set(asked["scope"].split()) == {"openid", "profile"}


def test_it_says_so_when_the_provider_is_gone_or_slow(provider, client, settings):
    settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 0.3
    gate = threading.Event()
    provider.faults[DISCOVERY] = lambda: str(gate.wait(30))
    assert DOWN in client.post(LOGIN, follow=True).text
    gate.set()
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert DOWN in client.post(LOGIN, follow=True).text


def test_it_opens_a_superusers_account_only_once_they_have_linked_it(provider, client, people):
    promote(people.zhang)
    assert "special rights" in sign_in(client).text
    client.force_login(people.zhang, BACKEND)
    assert httpx.URL(client.post(LINK)["Location"]).params["prompt"] == "login"
    assert sign_in(client, start=LINK).wsgi_request.path == PROFILE
    sign_in(other := Client())
    assert who(other).is_superuser
    sign_in(other, start=LINK)
    assert who(other) == people.zhang


def test_it_ends_what_a_claim_opened_at_a_promotion_to_superuser(provider, client, people):
    sign_in(client)
    tokens.issue_token(people.zhang)
    people.zhang.groups.add(Group.objects.get(name=access.HR_GROUP))
    assert (who(client), people.zhang.tokens.count()) == (people.zhang, 1)

    promote(people.zhang)

    assert not people.zhang.tokens.exists()
    assert "special rights" in sign_in(Client()).text
    # The owner's own link does not bring the claim's session back.
    (owner := Client()).post("/accounts/login/", {"username": "E10086", "password": PASSWORD})
    sign_in(owner, start=LINK)
    assert (who(client), who(owner)) == (None, people.zhang)
    tokens.issue_token(people.zhang)
    people.zhang.save()
    assert people.zhang.tokens.exists()


def test_a_password_that_hr_set_from_a_claims_session_ends_at_a_promotion(provider, client, people):
    provider.add("liu", "E10001")
    sign_in(client, "liu")
    [link], _left_out = password_links.issue(people.hr, [who(client).employee])
    form = client.get(link.url, follow=True).wsgi_request.path
    client.post(form, dict.fromkeys(("new_password1", "new_password2"), "another horse 43"))
    people.hr.refresh_from_db()
    assert people.hr.check_password("another horse 43")

    promote(people.hr)

    assert not User.objects.get(pk=people.hr.pk).has_usable_password()


def test_it_ends_a_socket_and_a_session_after_an_unannounced_promotion(provider, client, people):
    sign_in(client)
    cookie = f"sessionid={client.cookies['sessionid'].value}".encode()
    socket = Handshake({"type": "websocket", "path": "/", "headers": [(b"cookie", cookie)]})
    assert socket.user() == people.zhang
    User.objects.filter(pk=people.zhang.pk).update(is_superuser=True)
    assert (socket.user(), who(client)) == (None, None)


def test_it_ends_only_the_links_sessions_when_it_is_unlinked(provider, client, people):
    sign_in(client)
    sign_in(with_password := Client())
    with_password.post("/accounts/login/", {"username": "E10086", "password": PASSWORD})
    links.unlink(people.hr, OutsideIdentity.objects.get())
    provider.add("the-real-zhang", "E10086")
    sign_in(real := Client(), "the-real-zhang")
    assert [who(each) for each in (client, with_password, real)] == [None, people.zhang, people.zhang]
    assert "was unlinked" in sign_in(client).text


def test_it_lets_no_claim_make_itself_the_owner(provider, client):
    sign_in(client)
    assert "sign in with your password" in client.post(LINK, follow=True).text
    assert OutsideIdentity.objects.get().proof == "number"


def test_it_completes_a_link_only_for_the_user_who_began_it(provider, client, people):
    client.force_login(people.li, BACKEND)
    callback = callback_for(client, start=LINK)
    (other := Client()).force_login(people.wang, BACKEND)
    assert EXPIRED in arrive(other, callback).text
    client.force_login(people.wang, BACKEND)
    assert EXPIRED in arrive(client, callback).text
    callback = callback_for(client, start=LINK)
    Employee.objects.filter(user=people.wang).update(end_date=date(2021, 1, 1))
    assert "Nothing was linked" in client.get(callback, follow=True).text
    assert not OutsideIdentity.objects.exists()


def test_it_reviews_exposures_before_it_signs_in(provider, client, people):
    recording.record(Exposure.Way.PASSWORD, people.hr, [people.zhang])
    links.link_as_owner(people.zhang, links.OutsideAccount("oidc", provider.url, "zhang"))
    User.objects.filter(pk=people.zhang.pk).update(is_superuser=True)
    assert "its link has ended" in sign_in(client).text
    assert who(client) is None


def test_it_sends_someone_with_no_password_for_a_link_to_set_one(provider, client, people):
    people.zhang.set_unusable_password()
    people.zhang.save()
    sign_in(client)
    page = client.get("/accounts/password/").text
    assert "Get a link to set a password" in page
    assert 'type="password"' not in page
    client.post("/accounts/password/", {"old_password": "", "new_password1": PASSWORD, "new_password2": PASSWORD})
    assert not who(client).has_usable_password()


def test_it_begins_only_by_a_post_from_the_portal(provider, client):
    assert client.get(LOGIN).status_code == 405
    assert Client(enforce_csrf_checks=True).post(LOGIN).status_code == 403
    assert not client.post(LINK)["Location"].startswith(provider.url)


def test_it_offers_nothing_and_ends_its_sessions_when_it_is_off(provider, client, settings):
    sign_in(client)
    settings.OIDC_ISSUER = ""
    assert who(client) is None
    assert "company account" not in client.get("/accounts/login/").text
    assert (client.post(LOGIN).status_code, client.get("/accounts/company/callback/").status_code) == (404, 404)


@pytest.mark.any_database
def test_it_names_half_given_settings_and_an_issuer_without_https():
    outcome = manage("check", OIDC_ISSUER="http://sso.example.com", OIDC_CLIENT_SECRET="hunter2")
    assert "OIDC_CLIENT_ID cannot be used.\n\tHINT: Company sign-in needs all of" in outcome.stderr
    assert "OIDC_ISSUER cannot be used.\n\tHINT: Give the provider's issuer" in outcome.stderr
    assert "hunter2" not in outcome.stderr
