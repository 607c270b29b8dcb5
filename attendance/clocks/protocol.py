"""The text of ZKTeco's push protocol: what a clock sends, and what it is told."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from officeportal.core.notation import FIRST_YEAR, LAST_YEAR
from officeportal.core.text import one_line

POLL_SECONDS = 10
# Has the clock shake hands again.
REREAD_OPTIONS = "C:0:CHECK"

_LINE = re.compile(rb"[^\r\n]+")
_PADDING = b"\0\t "
# A time with no seconds may have been cut, unless a field follows it.
_PUNCH = re.compile(rb"([\w.-]{1,64})[\t ]+(\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d(?=\s|$)|(?=\t)))")
_RESULT = re.compile(rb"^ID=(\d{1,15})&Return=(-?\d{1,9})\b", re.MULTILINE)
_ID_CARD = re.compile(r"[1-9]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dXx]")
# The length of an old ID-card number, less what damage may have cut off.
_LONG_NUMBER = re.compile(r"\d{12,}[Xx]?")
_SHOWN = 64


class Line(NamedTuple):
    """A punch or, with no time, what can be shown of a damaged line."""

    number: str
    time: datetime | None


def read_lines(body: bytes) -> Iterator[Line]:
    """Only the first two fields are read. The others say little, and on some models hold an ID-card number."""
    zone = timezone.get_default_timezone()
    for found in _LINE.finditer(body):
        if not (line := found[0].lstrip(_PADDING).rstrip(b"\0")):
            continue
        moment = None
        if punch := _PUNCH.match(line):
            with suppress(ValueError):
                moment = datetime.fromisoformat(punch[2].decode()).replace(tzinfo=zone)
        if punch and moment and FIRST_YEAR <= moment.year <= LAST_YEAR:
            yield Line(punch[1].decode(), moment)
        else:
            yield damaged(b" ".join(line[: 4 * _SHOWN].split(b"\t")[:2]).decode("ascii", "replace"))


def damaged(text: str) -> Line:
    return Line(one_line(_LONG_NUMBER.sub("…", text))[:_SHOWN], None)


def is_id_card(number: str) -> bool:
    return _ID_CARD.fullmatch(number) is not None


def count_lines(body: bytes) -> int:
    return sum(1 for _line in _LINE.finditer(body))


def read_results(body: bytes) -> dict[int, int]:
    """What became of each command, by its ID."""
    return {int(found[1]): int(found[2]) for found in _RESULT.finditer(body)}


def zone_minutes() -> int:
    return (timezone.localtime().utcoffset() or timedelta()) // timedelta(minutes=1)


def options(serial: str) -> str:
    """The answer to a handshake. A clock sets its time from `TimeZone` and the answer's `Date` header."""
    zone = zone_minutes()
    settings = {
        # No cursor, since firmware cannot be trusted with one: a clock may send all that it has.
        "ATTLOGStamp": "None",
        "OPERLOGStamp": 9999,
        "ErrorDelay": 30,
        "Delay": POLL_SECONDS,
        "TransTimes": "00:00;14:05",
        "TransInterval": 1,
        # Any further flag would invite fingerprints, faces or photos.
        "TransFlag": "TransData AttLog",
        # Beyond 60, it is read as minutes.
        "TimeZone": zone if zone % 60 else zone // 60,
        "Realtime": 1,
        "Encrypt": "None",
        "ServerVer": "2.2.14",
    }
    return "".join([f"GET OPTION FROM: {serial}\n", *(f"{name}={value}\n" for name, value in settings.items())])


def range_command(key: int, first: date, last: date) -> str:
    return f"C:{key}:DATA QUERY ATTLOG StartTime={first} 00:00:00\tEndTime={last} 23:59:59"
