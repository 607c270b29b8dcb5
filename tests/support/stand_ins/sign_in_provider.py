"""A real OpenID provider (oidc-provider-mock) on loopback, made to demand PKCE, which by itself it ignores."""

import base64
import hashlib
import threading

import flask
import httpx
import jwt
from jinja2 import ChoiceLoader, DictLoader
from oidc_provider_mock import init_app
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.support.processes import http_request

CLAIM = "employee_number"


class _QuietHandler(WSGIRequestHandler):
    def log(self, *arguments):
        pass


def _changed(values, changes):
    return {name: value for name, value in (values | changes).items() if value is not None}


class SignInProvider:
    """`id_token`, `userinfo` and `discovery` hold changes to those answers, in which None removes a field.

    `faults` holds, by path, a function that answers in the provider's place.
    """

    def __init__(self):
        app = flask.Flask("oidc_provider_mock")
        # Its own frame fetches a stylesheet from the internet.
        frame = DictLoader({"_base.html": "<!doctype html>{% block content %}{% endblock %}"})
        app.jinja_env.loader = ChoiceLoader([frame, app.jinja_env.loader])
        init_app(app, require_client_registration=True, require_nonce=True)
        app.before_request(self._before)
        app.after_request(self._after)
        self._server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_QuietHandler)
        # Another site than the portal's 127.0.0.1, as far as cookies go.
        self.url = f"http://localhost:{self._server.server_port}"
        self._challenges = {}
        self.secrets = set()
        self.reset()

    def reset(self):
        self.id_token, self.userinfo, self.discovery, self.faults = {}, {}, {}, {}
        self.verified_codes = []

    def register(self, portal_url):
        """The settings of a portal at that address."""
        callback = f"{portal_url}/accounts/company/callback/"
        client = http_request("POST", f"{self.url}/oauth2/clients", json={"redirect_uris": [callback]}).json()
        self.secrets.add(client["client_secret"])
        return {
            "OIDC_ISSUER": self.url,
            "OIDC_CLIENT_ID": client["client_id"],
            "OIDC_CLIENT_SECRET": client["client_secret"],
            "OIDC_EMPLOYEE_CLAIM": CLAIM,
        }

    def add(self, subject, number, **claims):
        claims = _changed(claims, {CLAIM: number})
        http_request("PUT", f"{self.url}/users/{subject}", json=claims).raise_for_status()

    def _before(self):
        request = flask.request
        if request.path in self.faults:
            return self.faults[request.path]()
        if request.path == "/oauth2/authorize" and request.args.get("code_challenge_method") != "S256":
            return {"error": "invalid_request"}, 400
        if request.path == "/oauth2/token":
            code, verifier = request.form["code"], request.form["code_verifier"]
            challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
            if self._challenges.get(code) != challenge:
                return {"error": "invalid_grant"}, 400
            self.verified_codes.append(code)
            self.secrets |= {code, verifier}
        return None

    def _after(self, response):
        path = flask.request.path
        if code := httpx.URL(response.location or "").params.get("code"):
            self._challenges[code] = flask.request.args["code_challenge"]
        if response.status_code != 200 or path in self.faults or not response.is_json:
            return response
        body = response.json
        if path == "/oauth2/token":
            if self.id_token:
                claims = jwt.decode(body["id_token"], options={"verify_signature": False})
                body["id_token"] = jwt.encode(_changed(claims, self.id_token), "k" * 32)
            self.secrets |= {body["id_token"], body["access_token"]}
        changes = {"/userinfo": self.userinfo, "/.well-known/openid-configuration": self.discovery}
        response.data = flask.json.dumps(_changed(body, changes.get(path, {})))
        return response

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
