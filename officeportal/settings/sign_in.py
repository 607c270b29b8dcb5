"""Company sign-in by OpenID Connect. It is on when OIDC_ISSUER is not empty."""

import os
from urllib.parse import urlsplit

from django.utils.translation import gettext_lazy as _

from officeportal.settings.environment import problems, setting

_REQUIRED = ("OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET")
_given = {name: os.environ.get(name, "").strip() for name in (*_REQUIRED, "OIDC_EMPLOYEE_CLAIM", "OIDC_SCOPES")}


def _issuer(url: str) -> str:
    parts = urlsplit(url)
    schemes = ("https", "http") if parts.hostname in ("localhost", "127.0.0.1", "::1") else ("https",)
    has_extras = parts.query or parts.fragment or "@" in parts.netloc or "/.well-known/" in url
    if parts.scheme not in schemes or not parts.hostname or parts.port == 0 or has_extras or len(url) > 255:
        raise ValueError(url)
    # Links are stored under it, and must outlive a slash that is added or dropped.
    return url.rstrip("/")


OIDC_ISSUER = setting(
    "OIDC_ISSUER",
    "",
    _issuer,
    _("Give the provider's issuer, with https and without /.well-known/, such as https://sso.example.com/realms/hq."),
)
OIDC_CLIENT_ID = _given["OIDC_CLIENT_ID"]
OIDC_CLIENT_SECRET = _given["OIDC_CLIENT_SECRET"]
OIDC_EMPLOYEE_CLAIM = _given["OIDC_EMPLOYEE_CLAIM"]
OIDC_SCOPES = ["openid", *(_given["OIDC_SCOPES"] or "profile").replace(",", " ").split()]

_missing = [name for name in _REQUIRED if not _given[name]]
if 0 < len(_missing) < len(_REQUIRED):
    _hint = _("Company sign-in needs all of OIDC_ISSUER, OIDC_CLIENT_ID and OIDC_CLIENT_SECRET.")
    problems.update(dict.fromkeys(_missing, _hint))
    OIDC_ISSUER = ""

SESSION_ENGINE = "officeportal.accounts.oidc.sessions"
