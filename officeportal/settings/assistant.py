"""The model, the MCP connections and the API."""

import json
import math
import os
from typing import Any
from urllib.parse import urlsplit

from django.utils.translation import gettext_lazy as _

from officeportal.settings.environment import setting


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


LLM_API_KEY = setting("LLM_API_KEY", "", _key, _("Copy the key again: it holds a character that no key has."))
# Empty means DeepSeek's if there is a key, and the built-in interpreter if there is none.
LLM_BASE_URL = setting("LLM_BASE_URL", "", _base_url, _("Give the API's address, such as http://127.0.0.1:11434/v1."))
LLM_MODEL = os.environ.get("LLM_MODEL", "").strip() or "deepseek-flash"
LLM_EXTRA_BODY: dict[str, Any] = setting(
    "LLM_EXTRA_BODY", {}, _json_object, _('Give a JSON object, such as {"thinking":{"type":"disabled"}}.')
)
LLM_TIMEOUT = setting("LLM_TIMEOUT", 120.0, _seconds, _("Give a number of seconds above 0."))
MCP_CONFIG = os.environ.get("MCP_CONFIG", "").strip()

ASSISTANT_MESSAGE_LENGTH = 8000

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
