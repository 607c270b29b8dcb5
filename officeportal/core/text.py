"""Text from people, models and servers, made safe to store and send."""

import json
import math
import re
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
JSON_DEPTH = 32


def storable(text: str) -> str:
    """PostgreSQL takes no NUL, and UTF-8 no lone surrogate."""
    return _UNSTORABLE.sub("\ufffd", text)


def storable_json(value: Any, depth: int = JSON_DEPTH) -> Any:
    """Infinities, and what is nested too deeply, become null."""
    if isinstance(value, dict):
        return {storable(key): storable_json(each, depth - 1) for key, each in value.items()} if depth else None
    if isinstance(value, list):
        return [storable_json(each, depth - 1) for each in value] if depth else None
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return storable(value) if isinstance(value, str) else value


def compact_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def name_some(things: Sequence[object], most: int = 20) -> str:
    """The first of them, and how many there are if that is not all."""
    return ", ".join(map(str, things[:most])) + (f" … ({len(things)})" if things[most:] else "")


def labelled(label: object, value: object) -> str:
    return _("%(label)s: %(value)s") % {"label": label, "value": value}


def dotted(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def one_line(text: str) -> str:
    """Without line breaks or invisible characters, with which a value could pose as the text around it."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
