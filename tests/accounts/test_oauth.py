import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import httpx
import pytest
from django.core.serializers import serialize
from django.db.models import F
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, RefreshToken

from officeportal.accounts.oauth.validator import Validator
from officeportal.company.models import Employee
from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import CALLBACK, App, answer, called_back_with, hidden_fields, register


@pytest.fixture
def app(portal, people):
    return App(portal, people.li)


def holder(portal, tokens):
    return Caller(portal, headers={"Authorization": f"Bearer {tokens['access_token']}"})


def status(portal, tokens):
    return holder(portal, tokens).post("tools/list").status_code


def test_it_leads_a_client_from_the_401_to_the_code_flow_alone(portal):
    challenge = Caller(portal).post("tools/list").headers["www-authenticate"]
    resource = httpx.get(challenge.split('resource_metadata="')[1].partition('"')[0]).json()
    assert (resource["resource"], resource["authorization_servers"]) == (f"{portal.url}/mcp", [portal.url])
    server = httpx.get(f"{portal.url}/.well-known/oauth-authorization-server").json()
    expected = {
        "issuer": portal.url,
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "scopes_supported": ["read", "write"],
        "token_endpoint_auth_methods_supported": ["none", "client_secret_basic", "client_secret_post"],
        "client_id_metadata_document_supported": False,
        "registration_endpoint": f"{portal.url}/oauth/register/",
    }
    assert {name: server[name] for name in expected} == expected


def test_it_gives_a_token_that_opens_mcp_and_nothing_else(portal, app):
    for resource in (f"{portal.url}/mcp", f"{portal.url}/mcp/", None):
        tokens = app.connect(resource=resource)
        assert (tokens["scope"], status(portal, tokens)) == ("read write", 200)
        history = httpx.get(f"{portal.url}/api/assistant/conversations", headers=holder(portal, tokens).headers)
        assert history.status_code == 401


def test_it_refuses_a_token_for_another_resource_or_for_none(portal, app):
    assert called_back_with(app.ask(resource="https://other.example/mcp"))["error"] == "invalid_target"
    code = answer(app.browser, app.ask())["code"]
    assert app.redeem(code, resource="https://other.example/mcp").json()["error"] == "invalid_target"
    tokens = app.connect()
    for resource in ([], ["https://other.example/mcp"]):
        AccessToken.objects.update(resource=resource)
        assert status(portal, tokens) == 401
    assert status(portal, {"access_token": app.registration["registration_access_token"]}) == 401


def test_it_keeps_to_reading_when_the_app_or_the_person_says_so(portal, app):
    for tokens in (app.connect(scope="read"), app.connect("allow_reading")):
        assert tokens["scope"] == "read"
        assert "clockIn" not in holder(portal, tokens).tool_names()
        assert app.refresh(tokens, scope="read write").json()["error"] == "invalid_scope"


def test_it_takes_s256_only(app):
    for changes in ({"code_challenge_method": "plain"}, {"code_challenge_method": None}, {"code_challenge": None}):
        assert called_back_with(app.ask(**changes))["error"] == "invalid_request"
    code = answer(app.browser, app.ask())["code"]
    assert app.redeem(code, code_verifier="another-verifier-" * 4).json()["error"] == "invalid_grant"


def test_it_refuses_every_other_flow(app, people):
    assert "error=" in app.ask(response_type="token").headers["location"]
    for grant in ("password", "client_credentials", "urn:ietf:params:oauth:grant-type:device_code", ""):
        assert app.post("token", grant_type=grant).json()["error"] == "unsupported_grant_type"


def test_it_tells_the_app_of_a_no(portal, app):
    assert answer(app.browser, app.ask(), None) == {"error": "access_denied", "state": "xyz", "iss": portal.url}


def test_it_always_asks(app):
    app.connect()
    assert app.ask(approval_prompt="auto", prompt="none").status_code == 200


def test_it_never_redirects_to_an_address_that_the_app_did_not_register(app):
    form = hidden_fields(app.ask())
    for changes in (
        {"redirect_uri": "https://other.example/"},
        {"redirect_uri": "http://127.0.0.1:port/callback"},
        {"client_id": "unknown"},
        {"client_id": "a\0"},
        {"client_id": "https://["},
    ):
        assert app.ask(**changes).status_code == 400
        assert app.browser.post("/oauth/authorize/", data=form | changes).status_code == 400


def test_it_takes_no_consent_from_another_site(app):
    assert app.browser.post("/oauth/authorize/", data=app.question(allow="true")).status_code == 403


def test_it_spends_a_code_once_even_in_a_race(app):
    code = answer(app.browser, app.ask())["code"]
    with ThreadPoolExecutor(4) as pool:
        assert sorted(each.status_code for each in pool.map(app.redeem, [code] * 4)) == [200, 400, 400, 400]


def end_grace():
    RefreshToken.objects.update(revoked=F("revoked") - timedelta(seconds=31))


def test_it_gives_each_window_that_shares_a_refresh_token_a_pair_of_its_own(portal, app):
    shared = app.connect("allow_reading")
    with ThreadPoolExecutor(3) as pool:
        windows = [each.json() for each in [*pool.map(app.refresh, [shared] * 3), app.refresh(shared)]]
    assert [each.get("scope") for each in windows] == ["read"] * 4
    assert app.refresh(shared, scope="read write").json()["error"] == "invalid_scope"

    end_grace()
    renewed = [app.refresh(each).json() for each in windows]
    assert [status(portal, each) for each in renewed] == [200] * 4
    assert app.refresh(shared).json()["error"] == "invalid_grant"
    assert [status(portal, each) for each in renewed] == [401] * 4


def test_it_gives_no_grace_to_another_app_or_after_a_sign_out(portal, people, app):
    shared = app.connect()
    first, second = app.refresh(shared).json(), app.refresh(shared).json()
    assert App(portal, people.li).refresh(shared).json()["error"] == "invalid_grant"
    app.post("revoke", token=second["refresh_token"])
    assert (status(portal, first), app.refresh(shared).status_code) == (401, 400)


def test_it_refuses_a_refresh_that_a_sign_out_overtakes_after_its_check(app, monkeypatch, client):
    tokens, check = app.connect(), Validator.validate_refresh_token

    def check_and_be_overtaken(*arguments):
        return check(*arguments) and app.post("revoke", token=tokens["refresh_token"]).is_success

    monkeypatch.setattr(Validator, "validate_refresh_token", check_and_be_overtaken)
    form = {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]}
    answer = client.post("/oauth/token/", form | {"client_id": app.registration["client_id"]})
    assert (answer.status_code, answer.json().get("error")) == (400, "invalid_grant")


def test_it_rotates_refresh_tokens_and_ends_the_chain_on_a_replay(portal, app):
    first = app.connect()
    second = app.refresh(first).json()
    assert (status(portal, first), status(portal, second)) == (401, 200)
    end_grace()
    assert app.refresh(first).json()["error"] == "invalid_grant"
    assert (status(portal, second), app.refresh(second).status_code) == (401, 400)


def test_it_stops_a_token_that_expired_was_revoked_or_is_a_leavers(portal, people, app):
    expired = app.connect()
    AccessToken.objects.update(expires=timezone.now() - timedelta(seconds=1))
    revoked, live = app.connect(), app.connect()
    app.post("revoke", token=revoked["refresh_token"])
    assert [status(portal, tokens) for tokens in (expired, revoked, live)] == [401, 401, 200]
    code = answer(app.browser, app.ask())["code"]
    Employee.objects.filter(user=people.li).update(end_date=date(2021, 1, 1))
    assert (status(portal, live), app.refresh(live).status_code, app.redeem(code).status_code) == (401, 400, 400)


def test_it_stores_and_logs_no_secret_in_the_clear(portal, people):
    app = App(portal, people.li, token_endpoint_auth_method="client_secret_post")
    tokens = app.connect()
    assert status(portal, tokens) == 200
    assert app.refresh(tokens, client_secret="wrong").status_code == 401
    stored = "".join(serialize("json", model.objects.all()) for model in (AccessToken, RefreshToken, Application))
    secrets = [tokens["access_token"], tokens["refresh_token"]]
    secrets += [app.registration["client_secret"], app.registration["registration_access_token"]]
    assert [secret for secret in secrets if secret in stored + portal.output] == []


def test_it_registers_the_apps_that_people_use(portal, people):
    grants = ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"]
    assert register(portal, grant_types=grants).json()["grant_types"] == grants[:2]
    for callback in ("cursor://anysphere.cursor-mcp/oauth/callback", "https://app.example/back", "http://localhost/"):
        assert status(portal, App(portal, people.li, redirect_uris=[callback]).connect()) == 200
    assert App(portal, people.li).ask(redirect_uri=CALLBACK.replace(":1/", ":2/")).status_code == 200


def test_it_refuses_a_bad_registration(portal):
    for metadata in (
        *({"redirect_uris": [callback]} for callback in ("http://app.example/", "javascript:alert(1)", "http://[")),
        {"redirect_uris": ["https://app.example/ http://app.example/"]},
        {"redirect_uris": []},
        {"grant_types": ["client_credentials"]},
        {"client_name": None},
        {"client_name": "a\0"},
        {"token_endpoint_auth_method": "private_key_jwt"},
    ):
        assert register(portal, **metadata).status_code == 400, metadata
    for body in ("", "[" * 5000, json.dumps({"redirect_uris": [CALLBACK], "logo_uri": "a" * 100_000})):
        assert httpx.post(f"{portal.url}/oauth/register/", content=body).status_code == 400
    assert Application.objects.count() == 0
