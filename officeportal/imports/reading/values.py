"""IDs, numbers and choices as they stand in cells."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.core.notation import plain

Choice = TypeVar("Choice")

_UNIT = r"天|日|年度?|人|座|个?小时|days?|years?|yrs?|seats?|people|hours?|h|d"
_NUMBER = re.compile(rf"([-+]?(?:\d{{1,9}}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?0?[0-8])?) ?(?:{_UNIT})?", re.IGNORECASE)


@lru_cache(maxsize=50_000)
def identifier(text: str) -> str:
    """An ID without what spreadsheets do to one: ="007", '007, 1001.0 and 1,001."""
    text = re.sub("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]", "", plain(text))
    text = re.sub(r"""^="(.*)"$|^'(.*)$""", r"\1\2", text)
    if scientific := re.fullmatch(r"(\d)(?:[.,](\d+))?E\+(\d{1,3})", text, re.IGNORECASE):
        first, rest, exponent = scientific[1], scientific[2] or "", int(scientific[3])
        if len(rest.rstrip("0")) <= exponent <= len(rest):
            return first + rest[:exponent]
        raise PortalError(
            _("A spreadsheet has rounded the ID “%(text)s”. Format the column as text and enter the IDs again.")
            % {"text": text}
        )
    if re.fullmatch(r"(\d+|\d{1,3}(,\d{3})+)(\.00?)?", text):
        return text.partition(".")[0].replace(",", "")
    return text


def unspaced(name: str) -> str:
    """Lists pad a name of two characters, as in “赵 一”."""
    return re.sub("(?<=[一-鿿]) (?=[一-鿿])", "", plain(name))


def number(text: str) -> Decimal:
    signed = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", plain(text).replace("\N{MINUS SIGN}", "-"))
    match = _NUMBER.fullmatch(signed)
    if not match:
        raise PortalError(_("“%(text)s” is not a number.") % {"text": text})
    return Decimal(match[1].replace(",", "."))


def day_count(text: str) -> Decimal:
    """`number` passes over any unit, and would read 8 hours as 8 days."""
    if re.search(r"(?i)(小时|年度?|h|hours?|years?|yrs?)$", plain(text)):
        raise PortalError(_("“%(text)s” is not a number of days.") % {"text": text})
    return Decimal(f"{number(text).normalize():f}")


def whole_number(text: str) -> int:
    value = number(re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", plain(text)))
    if value % 1:
        raise PortalError(_("“%(text)s” is not a whole number.") % {"text": text})
    return int(value)


def choice(text: str, spellings: Mapping[Choice, str]) -> Choice:
    """The value that has this text among its spellings, which are parted by spaces."""
    word = re.sub(r"[ _-]|[.。]$", "", plain(text)).casefold()
    for value, words in spellings.items():
        if word in words.casefold().split():
            return value
    options = ", ".join("/".join(words.split()[:2]) for words in spellings.values())
    raise PortalError(_("“%(text)s” is not one of: %(options)s.") % {"text": text, "options": options})


def means_no_group(text: str) -> bool:
    return re.fullmatch("(未加入|不在|无|未设置)(考勤组|规则)|no group", plain(text), re.IGNORECASE) is not None


def yes_or_no(text: str) -> bool:
    return choice(text, {True: "yes 是 y true t 1 1.0 √ ✓ ✔ 免打卡", False: "no 否 n false f 0 0.0 × ✗ 不是"})
