"""An OAuth client and the person at its consent page, step by step."""

import base64
import hashlib
import html
import re

import httpx

from tests.support.people import PASSWORD

CALLBACK = "http://127.0.0.1:1/callback"
VERIFIER = "a-verifier-" * 5
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


def hidden_fields(page):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text.partition("</main>")[0])
    return {name: html.unescape(value) for name, value in found}


def browser_for(portal):
    """A browser's worth of cookies. With no TLS to verify, it need not load every root certificate."""
    return httpx.Client(base_url=portal.url, timeout=60, limits=httpx.Limits(max_keepalive_connections=0), verify=False)


def signed_in(portal, user):
    browser = browser_for(portal)
    form = hidden_fields(browser.get("/accounts/login/")) | {"username": str(user), "password": PASSWORD}
    assert browser.post("/accounts/login/", data=form).status_code == 302
    return browser


def answer(browser, page, button="allow"):
    """What the app is called back with."""
    assert page.status_code == 200, page.headers
    form = hidden_fields(page) | ({button: "true"} if button else {})
    return called_back_with(browser.post("/oauth/authorize/", data=form))


def called_back_with(response):
    return dict(httpx.URL(response.headers["location"]).params)


def register(portal, **metadata):
    defaults = {"client_name": "Test app", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
    return browser_for(portal).post("/oauth/register/", json=defaults | metadata)


class App:
    def __init__(self, portal, user, **metadata):
        self.portal, self.browser = portal, signed_in(portal, user)
        self.registration = register(portal, **metadata).json()

    def question(self, **changes):
        parameters = {
            "client_id": self.registration["client_id"],
            "redirect_uri": self.registration["redirect_uris"][0],
            "response_type": "code",
            "state": "xyz",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": f"{self.portal.url}/mcp",
        }
        return {name: value for name, value in (parameters | changes).items() if value is not None}

    def ask(self, **changes):
        return self.browser.get("/oauth/authorize/", params=self.question(**changes))

    def post(self, endpoint, **form):
        own = {name: value for name, value in self.registration.items() if name in ("client_id", "client_secret")}
        return browser_for(self.portal).post(f"/oauth/{endpoint}/", data=own | form)

    def redeem(self, code, **changes):
        form = {"code": code, "code_verifier": VERIFIER, "redirect_uri": self.registration["redirect_uris"][0]}
        return self.post("token", grant_type="authorization_code", **form | changes)

    def connect(self, button="allow", **changes):
        """The token response."""
        return self.redeem(answer(self.browser, self.ask(**changes), button)["code"]).json()

    def refresh(self, tokens, **changes):
        return self.post("token", grant_type="refresh_token", refresh_token=tokens["refresh_token"], **changes)
