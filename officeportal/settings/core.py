"""Django itself: apps, addresses, pages, language, mail and logs."""

import os
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import django_stubs_ext
import environ
from django.utils.translation import gettext_lazy as _

from officeportal.settings.environment import one_of, setting

django_stubs_ext.monkeypatch()

_PACKAGE = Path(__file__).resolve().parent.parent

DEBUG = False
ROOT_URLCONF = "officeportal.urls"
ASGI_APPLICATION = "officeportal.asgi.application"
INSTALLED_APPS = [
    "officeportal",
    "officeportal.core.jobs",
    "officeportal.company",
    "officeportal.accounts",
    "officeportal.notifications",
    "officeportal.imports",
    "officeportal.pages",
    "attendance",
    "meetingrooms",
    "mcp_endpoint",
    "assistant",
    "officeportal.adminconfig.PortalAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    # After the admin, whose pages for them they remove. Always there, so that the tables depend on no setting.
    "officeportal.accounts.oidc.apps.AllauthAccountConfig",
    "officeportal.accounts.oidc.apps.AllauthSocialConfig",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "oauth2_provider",
    "rest_framework",
    "servestatic",
    "simple_history",
    *os.environ.get("EXTRA_APPS", "").replace(",", " ").split(),
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "officeportal.notifications.middleware.NotificationMiddleware",
    "officeportal.accounts.middleware.BearerMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "officeportal.accounts.unsent.UnsentMiddleware",
    "simple_history.middleware.HistoryRequestMiddleware",
    "axes.middleware.AxesMiddleware",
]


def _origin(url: str) -> str:
    parts = urlsplit(url.lower())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.query:
        raise ValueError(url)
    default_port = 443 if parts.scheme == "https" else 80
    return f"{parts.scheme}://{parts.netloc.removesuffix(f':{default_port}') if parts.port else parts.netloc}"


PUBLIC_URL = setting(
    "PUBLIC_URL", "", _origin, _("Give the address that people open, with no path, such as https://office.example.com.")
)
# Where links point without a PUBLIC_URL. `serve` sets it to the address that it listens on.
LOCAL_URL = "http://127.0.0.1:7090"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    _host = urlsplit(PUBLIC_URL).hostname or ""
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# `serve` speaks no TLS, so an https address means that a proxy stands in front, by default on this machine.
TRUSTED_PROXIES = setting(
    "TRUSTED_PROXIES",
    [ip_network("127.0.0.1"), ip_network("::1")] if PUBLIC_URL.startswith("https:") else [],
    lambda text: [ip_network(network, strict=False) for network in text.replace(",", " ").split()],
    _("List the addresses or networks of your reverse proxies, such as 127.0.0.1, 10.0.0.0/24."),
)
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "officeportal.accounts.backends.EmployeeBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
CSRF_FAILURE_VIEW = "officeportal.accounts.unsent.csrf_failure"
SIMPLE_HISTORY_REVERT_DISABLED = True

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout has them beside it.
        "DIRS": [_PACKAGE.parent / "templates" if (_PACKAGE.parent / "manage.py").exists() else _PACKAGE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True

USE_TZ = True
TIME_ZONE = setting(
    "TIME_ZONE", "Asia/Shanghai", lambda name: ZoneInfo(name).key, _("Name a time zone, such as Asia/Shanghai.")
)
HOLIDAY_COUNTRY = os.environ.get("HOLIDAY_COUNTRY", "").strip().upper() or "CN"
LANGUAGES = [("zh-hans", "简体中文"), ("en", "English")]
LANGUAGE_CODE = setting("LANGUAGE_CODE", "zh-hans", one_of("zh-hans", "en"), _("Use zh-hans or en."))
LOCALE_PATHS = [_PACKAGE / "locale"]

_mail: dict[str, Any] = setting(
    "EMAIL_URL", {}, environ.Env.email_url_config, _("Use smtp+tls://USER:PASSWORD@HOST:587 or smtp+ssl://…:465.")
)
vars().update(_mail)
MAIL_ENABLED = bool(_mail)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM") or _mail.get("EMAIL_HOST_USER") or "officeportal@localhost"

LOG_LEVEL = setting(
    "LOG_LEVEL", "INFO", one_of("DEBUG", "INFO", "WARNING", "ERROR"), _("Use DEBUG, INFO, WARNING or ERROR.")
)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"trace": {"()": "officeportal.ops.telemetry.TraceIdFilter"}},
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s trace=%(trace_id)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["trace"]}},
    # Libraries stay at WARNING: below it they log addresses, headers and bodies.
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # After an error in a batch, psycopg warns that the rest of the batch was dropped.
        "psycopg": {"level": "ERROR"},
        "psycopg.pool": {"level": "WARNING"},
        # The MCP client's errors quote what a server sent. The assistant logs the outcome itself.
        **{name: {"level": "WARNING" if LOG_LEVEL == "DEBUG" else "CRITICAL"} for name in ("mcp.client", "client")},
        # Its errors quote a client's message and its session's ID. The client is told the cause.
        "mcp.server.sse": {"level": "CRITICAL"},
        **{
            name: {"level": LOG_LEVEL}
            for name in ("officeportal", "attendance", "meetingrooms", "mcp_endpoint", "assistant")
        },
    },
}
