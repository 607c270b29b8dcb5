"""Patterns, numerals and the data files: what every reader of a message shares."""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Any

from officeportal.core.notation import plain

_DIGITS = dict(zip("零〇一二两俩三仨四五六七八九", (0, 0, 1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9), strict=True))
# A word of English, a run of digits, or one other character. Tokens begin and end where these do.
UNIT = re.compile(r"[a-z]+(?:'t\b)?|'(?:s|d|ll|m|ve|re)\b|\d+|\S", re.ASCII | re.IGNORECASE)


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((files("assistant.backends.builtin") / "words" / f"{name}.toml").read_text("utf-8"))


PATTERNS = data_file("patterns")


@cache
def pattern(source: str) -> re.Pattern[str]:
    r"""With its parts filled in. ASCII mode puts a \b between Chinese and Latin letters, typed with no space."""
    filled = re.sub(r"\{([A-Z_]+)\}", lambda part: pattern(PATTERNS["parts"][part[1]]).pattern, source)
    return re.compile(filled, re.ASCII | re.IGNORECASE)


def number(text: str) -> int:
    """The value of 25, 二十五, 二〇二五, twelve, 3rd or third."""
    if text.isascii():
        return int(text.lower().rstrip("stndrh")) if text[0].isdigit() else int(PATTERNS["numbers"][text.lower()])
    total = digits = 0
    for character in text:
        if character in _DIGITS:
            digits = digits * 10 + _DIGITS[character]
        else:
            total, digits = total + (digits or 1) * (10 if character == "十" else 100), 0
    return total + digits


def tidy(text: str) -> str:
    return plain(text.replace("\n", ";")).translate(str.maketrans("’‘—–〜", "''--~"))


def with_commas(texts: Collection[str]) -> str:
    """The comma is that of their own language, not the reply's."""
    return (", " if "".join(texts).isascii() else "，").join(texts)


def key_of(text: str) -> str:
    """Equal for spellings that differ in case, spaces or hyphens."""
    return " ".join(unit for unit in UNIT.findall(text.lower()) if unit != "-")
