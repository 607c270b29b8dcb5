"""Reads a vendor's JSON, in which anything may be missing or of another type."""

import json
from typing import Any

Json = dict[str, Any]


def parse(raw: str | bytes) -> Json:
    """Empty for anything but a JSON object."""
    try:
        value = json.loads(raw)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def text_at(value: object, *path: str) -> str:
    """A string or a whole number, as text that a database can store."""
    found = _at(value, path)
    if type(found) not in (str, int):
        return ""
    return str(found).replace("\0", "").encode(errors="replace").decode()


def number_at(value: object, *path: str) -> int:
    text = text_at(value, *path)
    return int(text) if text.isdecimal() and len(text) < 20 else 0


def list_at(value: object, *path: str) -> list[object]:
    found = _at(value, path)
    return found if isinstance(found, list) else []


def _at(value: object, path: tuple[str, ...]) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
