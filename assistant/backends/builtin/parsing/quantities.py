"""Times of day, amounts with their units, bare numbers, codes and quoted text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from assistant.backends.builtin.parsing.lexicon import Senses
from assistant.backends.builtin.parsing.text import PATTERNS, number, pattern

NOON, DAY = 12 * 60, 24 * 60
_OFFICE_OPENS, _EVENING = 8 * 60, 18 * 60


class TimeOfDay(NamedTuple):
    minutes: int
    # False for "3点", which may be either half of the day.
    certain: bool

    def during(self, period: str) -> "TimeOfDay":
        """The period is one of the lexicon's."""
        if self.certain:
            return self
        if period == "dawn":
            return TimeOfDay(self.minutes % NOON, True)
        is_after_noon = period in ("pm", "evening") or (period == "noon" and self.minutes < 6 * 60)
        return TimeOfDay(self.minutes + NOON * (is_after_noon and (self.minutes < NOON or period == "evening")), True)

    def in_office_hours(self) -> int:
        """Nobody means 3 am by “三点”."""
        return self.minutes + NOON * (not self.certain and self.minutes < _OFFICE_OPENS)

    def in_place_of(self, old: int) -> int:
        """For an evening's meeting, “改成8点” is 20:00."""
        stays_late = old >= _EVENING and not self.certain and self.minutes < NOON - 60
        return self.minutes + NOON if stays_late else self.in_office_hours()

    def after(self, start: int) -> int:
        return self.minutes + NOON * (not self.certain and self.minutes < min(start, NOON + 1))


def clock_at(hour: int, minute: int = 0, *, certain: bool = False) -> TimeOfDay | None:
    """None if there is no such time."""
    is_possible = minute < 60 and hour * 60 + minute <= DAY
    return TimeOfDay(hour * 60 + minute, certain or hour > 12) if is_possible else None


def _clock(match: re.Match[str]) -> TimeOfDay | None:
    hour, half = number(match["hour"]), (match["half"] or "").lower()
    part = PATTERNS["parts_of_an_hour"].get((match["part"] or match["past"] or "").lower())
    clock = clock_at(hour, part or number(match["minute"] or match["digits"] or "0"), certain=match["hour"][0] == "0")
    if clock and match["before"]:
        clock = clock._replace(minutes=clock.minutes - 15)
    if clock and half:
        return None if hour > 12 and half == "a" else TimeOfDay(clock.minutes % NOON + NOON * (half == "p"), True)
    return clock


def _amount(match: re.Match[str], unit: str) -> Senses:
    count = (match["count"] or "half").lower()
    whole = 0 if "half" in count else float(count) if "." in count else 1 if count in ("a", "an") else number(count)
    value = whole + 0.5 * bool(pattern("半|half").search(match[0]))
    if unit == "hours":
        return {"minutes": value * 60 + number(match["minutes"] or "0"), "amount": "minutes"}
    return {"percent": value * 10, "amount": "percent"} if unit == "tenths" else {unit: value, "amount": unit}


_READERS: dict[str, Callable[[re.Match[str]], Senses]] = {
    "clock": lambda match: {} if match[0] == match["hour"] else {"clock": _clock(match)},
    "id": lambda match: {"number": number(match[1] or match[2]), "id": ""},
    "ordinal": lambda match: {"ordinal": number(match[1])},
    "top": lambda match: {"top": number(match["n"]), "rank": "least" if match["last"] else "order"},
    "number": lambda match: {"number": float(match[1]) if match[1] else number(match[2])},
    "code": lambda match: {"code": match[0].upper()},
    "email": lambda match: {"email": match[0]},
    "quote": lambda match: {"quote": "".join(filter(None, match.groups()))},
}


def quantities(text: str, start: int) -> Iterator[tuple[int, Senses]]:
    """Each that begins here, with its end."""
    for unit, source in PATTERNS["amounts"].items():
        if match := pattern(source).match(text, start):
            yield match.end(), _amount(match, unit)
    for kind, read in _READERS.items():
        if match := pattern(PATTERNS["others"][kind]).match(text, start):
            yield match.end(), read(match)
