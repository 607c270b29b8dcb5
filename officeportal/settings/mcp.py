"""`/mcp` and its guards: tools, rate, retention, sessions, OAuth and lockout."""

import os
from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from officeportal.settings.core import PUBLIC_URL
from officeportal.settings.environment import one_of, positive_number, retention_hint, setting, whole_number


def _words(name: str) -> list[str]:
    return os.environ.get(name, "").replace(",", " ").split()


MCP_TOOL_MODULES = [
    "mcp_endpoint.tools.attendance",
    "mcp_endpoint.tools.people",
    "mcp_endpoint.tools.requests",
    "mcp_endpoint.tools.rooms",
    "mcp_endpoint.tools.notifications",
    "mcp_endpoint.tools.rota",
    "mcp_endpoint.tools.upkeep",
    "mcp_endpoint.tools.excuses",
    "mcp_endpoint.tools.month_end",
    "mcp_endpoint.tools.rules",
    "mcp_endpoint.tools.analysis",
    *_words("EXTRA_TOOL_MODULES"),
    *(f"mcp_endpoint.previews.{name}" for name in ("attendance", "month_end", "requests", "rooms", "upkeep")),
]
RATE_LIMIT = setting("RATE_LIMIT", 600, whole_number, _("Give the requests a minute for one user, or 0 for no limit."))
CALL_LOG_DAYS = setting("CALL_LOG_DAYS", 180, whole_number, retention_hint)
CONVERSATION_DAYS = setting("CONVERSATION_DAYS", 180, whole_number, retention_hint)

MCP_SESSIONS = setting("MCP_SESSIONS", "off", one_of("on", "off"), _("Use on or off.")) == "on"
_count_hint = _("Give a whole number above 0.")
MCP_SESSION_IDLE_SECONDS = setting("MCP_SESSION_IDLE_SECONDS", 1800, positive_number, _count_hint)
MCP_SESSIONS_PER_USER = setting("MCP_SESSIONS_PER_USER", 20, positive_number, _count_hint)
MCP_SESSIONS_IN_ALL = setting("MCP_SESSIONS_IN_ALL", 1000, positive_number, _count_hint)

_client_hosts = _words("OAUTH_CLIENT_HOSTS")
_rfc9700_rules = (
    *("IMPLICIT_GRANT", "PASSWORD_GRANT", "PKCE_METHOD", "PKCE_REQUIRED", "ACCESS_TOKEN_TRANSPORT"),
    *("AUTHZ_RESPONSE_ISS", "TOKEN_STORAGE", "REFRESH_TOKEN", "REDIRECT_URI_MATCHING"),
)
OAUTH2_PROVIDER = {
    **{f"COMPLIANT_BCP_RFC9700_{rule}": True for rule in _rfc9700_rules},
    "OAUTH2_VALIDATOR_CLASS": "officeportal.accounts.oauth.validator.Validator",
    "OIDC_ISS_ENDPOINT": PUBLIC_URL,
    "SCOPES": {
        "read": _("See the attendance, requests and bookings that you can see"),
        "write": _("Act as you: clock in, book rooms, file or decide requests and, if you are HR, close months"),
    },
    "ACCESS_TOKEN_EXPIRE_SECONDS": 3600,
    "REFRESH_TOKEN_EXPIRE_SECONDS": 30 * 24 * 3600,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token"],
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none", "client_secret_basic", "client_secret_post"],
    "OAUTH2_PROTECTED_RESOURCE_NAME": "Office Portal",
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", "cursor", "vscode", *_words("OAUTH_REDIRECT_SCHEMES")],
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "DCR_ENABLED": True,
    "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
    "CIMD_ENABLED": bool(_client_hosts),
    "CIMD_ALLOWED_HOSTS": _client_hosts,
    "CIMD_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.cimd.HostAllowlistCIMDPermission"],
}
# How long a spent refresh token still works, for a second window of the app that holds it too.
OAUTH_REFRESH_GRACE = timedelta(seconds=30)

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_USERNAME_CALLABLE = "officeportal.accounts.usernames.lockout_key"
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_RESET_ON_SUCCESS = AXES_ENABLE_RETRY_AFTER_HEADER = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = False

SILENCED_SYSTEM_CHECKS = [
    # Lockout is by username alone, since a whole office shares one address.
    "axes.W006",
    # Desktop apps are called back over http, which the validator allows on loopback only.
    "oauth2_provider.W008",
]
