"""Patterns, numerals and spelling: what every reader of a message shares."""

import re
from difflib import get_close_matches
from functools import cache

from officeportal.core.notation import plain

HAN = r"[\u4e00-\u9fff]"

_DIGITS = dict(zip("零〇一二两俩三四五六七八九", (0, 0, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_WORDS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split(),  # noqa: SIM905
    )
} | {"dozen": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
NUMBER = rf"(?:(?<![\d.])\d{{1,4}}(?!\d)|[零〇一二两俩三四五六七八九十百]{{1,5}}+|\b(?:{'|'.join(_WORDS)})\b)"

_SHORTHAND = {
    **dict.fromkeys(("tmr", "tmrw", "tmw", "tomo", "tomorow", "tommorow", "tommorrow"), "tomorrow"),
    **dict.fromkeys(("pls", "plz", "plse"), "please"),
    **{"yday": "yesterday", "nxt": "next", "wk": "week", "ppl": "people", "mtg": "meeting", "u": "you"},
    **{"dont": "don't", "didnt": "didn't", "cant": "can't", "wont": "won't", "whats": "what's", "whos": "who's"},
    **{"wanna": "want to", "req": "request", "rm": "room", "dept": "department", "im": "I'm"},
}
_KEYWORDS = (
    *("attendance", "cancel", "approve", "reject", "reserve", "booking", "request", "schedule", "balance", "overtime"),
    *("available", "meeting", "yesterday", "tomorrow", "withdraw", "calendar", "holiday", "annual", "projector"),
)


def either(*sources: str) -> str:
    return "|".join(sources)


def english(*sources: str) -> str:
    """Any of these, as whole words."""
    return rf"\b(?:{either(*sources)})\b"


@cache
def pattern(source: str) -> re.Pattern[str]:
    r"""ASCII mode puts a \b between Chinese and Latin letters, which people type with no space.

    It would also make Chinese and marks \W, which here stays punctuation and space.
    """
    return re.compile(source.replace(r"\W", r"[^\w\u4e00-\u9fffⒶ-Ⓩ]"), re.ASCII | re.IGNORECASE)


def find(source: str, text: str) -> re.Match[str] | None:
    return pattern(source).search(text)


def has(source: str, text: str) -> bool:
    return find(source, text) is not None


def without(source: str, text: str) -> str:
    return pattern(source).sub(" ", text)


def number(text: str) -> int:
    """The value of something that NUMBER matched: 25, 二十五, 二〇二五 or twelve."""
    if text.isdigit() and text.isascii():
        return int(text)
    if text.isascii():
        return _WORDS[text.lower()]
    total = digits = 0
    for character in text:
        if character in _DIGITS:
            digits = digits * 10 + _DIGITS[character]
        else:
            total, digits = total + (digits or 1) * (10 if character == "十" else 100), 0
    return total + digits


def _respelt(match: re.Match[str]) -> str:
    word = match[0].lower()
    # A slip keeps the first letter, and the last one or the same letters. "Approved" is no slip for "approve".
    likely = [key for key in _KEYWORDS if key[0] == word[0] and (key[-1] == word[-1] or sorted(key) == sorted(word))]
    return _SHORTHAND.get(word) or next(iter(get_close_matches(word, likely, 1, 0.83)), match[0])


def tidy(text: str) -> str:
    """Plain characters and usual spellings. No circled letter survives this, so readers use them as marks."""
    text = plain(text.replace("\n", ";")).translate(str.maketrans("’‘—–〜。、", "''--~;&"))
    text = pattern(r"\b(?:would|do) you mind (book|clock|punch|cancel)l?ing").sub(r"please \1", text)
    return pattern(r"(?<![\w'-])[a-z]+(?![\w'-])").sub(_respelt, text)
