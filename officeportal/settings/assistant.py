"""The model, the MCP connections, the bots and the API."""

import json
import math
import os
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from django.utils.translation import gettext_lazy as _

from officeportal.settings.environment import problems, setting


def _key(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError
    return text


def _base_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(url)
    address, mark, query = url.partition("?")
    return address.rstrip("/").removesuffix("/chat/completions") + mark + query


def _json_object(text: str) -> dict[str, Any]:
    if not isinstance(value := json.loads(text), dict):
        raise ValueError(text)
    return value


def _seconds(text: str) -> float:
    if not 0 < (seconds := float(text)) < math.inf:
        raise ValueError(text)
    return seconds


_key_hint = _("Copy the key again: it holds a character that no key has.")
LLM_API_KEY = setting("LLM_API_KEY", "", _key, _key_hint)
# Empty means DeepSeek's if there is a key, and the built-in interpreter if there is none.
LLM_BASE_URL = setting("LLM_BASE_URL", "", _base_url, _("Give the API's address, such as http://127.0.0.1:11434/v1."))
LLM_MODEL = os.environ.get("LLM_MODEL", "").strip() or "deepseek-flash"
LLM_EXTRA_BODY: dict[str, Any] = setting(
    "LLM_EXTRA_BODY", {}, _json_object, _('Give a JSON object, such as {"thinking":{"type":"disabled"}}.')
)
LLM_TIMEOUT = setting("LLM_TIMEOUT", 120.0, _seconds, _("Give a number of seconds above 0."))
MCP_CONFIG = os.environ.get("MCP_CONFIG", "").strip()

ASSISTANT_MESSAGE_LENGTH = 8000


def _vendor_url(url: str, schemes: tuple[str, ...]) -> str:
    parts = urlsplit(url)
    if parts.scheme not in schemes or not parts.hostname or parts.port == 0 or parts.query:
        raise ValueError(url)
    return url.rstrip("/")


def _bot(id_name: str, secret_name: str, url_name: str, *more_schemes: str) -> dict[str, str] | None:
    pair = {name: setting(name, "", _key, _key_hint) for name in (id_name, secret_name)}
    read_url = partial(_vendor_url, schemes=("http", "https", *more_schemes))
    url = setting(url_name, "", read_url, _("Give an address such as https://open.larksuite.com."))
    if any(pair.values()):
        for name in [name for name, value in pair.items() if not value]:
            problems.setdefault(name, _("A bot needs both its ID and its secret."))
    # With an address that cannot be read, the secret would go to the vendor's own host.
    if not all(pair.values()) or url_name in problems:
        return None
    return {"app_id": pair[id_name], "secret": pair[secret_name], "url": url}


_bots = {
    "dingtalk": _bot("DINGTALK_CLIENT_ID", "DINGTALK_CLIENT_SECRET", "DINGTALK_URL"),
    "feishu": _bot("FEISHU_APP_ID", "FEISHU_APP_SECRET", "FEISHU_URL"),
    "wecom": _bot("WECOM_BOT_ID", "WECOM_BOT_SECRET", "WECOM_URL", "ws", "wss"),
}
BOTS = {name: options for name, options in _bots.items() if options}

SPECTACULAR_SETTINGS = {
    "TITLE": "Office Portal API",
    "VERSION": "1",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    "PREPROCESSING_HOOKS": ["assistant.api.schema.without_trailing_slashes"],
}
REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema"}
