"""An export's shift cell: “常日班 08:30-18:00”, “夜班 21:30-次日05:30” or “09:00-12:00、13:00-18:00”."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from attendance.rules.groups import NoShift
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain

_SPAN = re.compile(r"(次日)? ?(?<!\d)(\d\d?):(\d\d) ?[-~–—至] ?(?:次日)? ?(\d\d?):(\d\d)")
_NO_SHIFT = re.compile("休息|休$|未排班|不在考勤组|未加入|无需|不打卡|节假日")
_DAY = 24 * 60


class ShiftCell(NamedTuple):
    name: str
    hours: str
    starts_next_day: bool


@lru_cache(maxsize=1000)
def read(cell: str) -> ShiftCell | NoShift | None:
    """None is a day without work."""
    text = plain(cell)[:300]
    matches = list(_SPAN.finditer(text))
    if not matches:
        if "自由" in text and "休" not in text:
            return NoShift.FREE
        if not text or _NO_SHIFT.search(text):
            return None
        raise PortalError(_("The shift “%(text)s” does not state its hours.") % {"text": text})
    # A shift's name may repeat its hours. Those are the ones that the rest cannot follow within a day.
    while len(matches) > 1 and (spans := _minutes(matches))[-1][1] - spans[0][0] > _DAY:
        matches.pop(0)
    name = text[: matches[0].start()].strip(" :(")
    hours = ",".join("-".join(map(_clock, span)) for span in _at_most_two(_minutes(matches)))
    return ShiftCell(name, hours, starts_next_day=bool(matches[0][1]))


def _minutes(matches: list[re.Match[str]]) -> list[tuple[int, int]]:
    """From the first midnight, and so always rising."""
    spans: list[tuple[int, int]] = []
    for match in matches:
        start, end = (int(match[group]) * 60 + int(match[group + 1]) for group in (2, 4))
        if spans:
            start = spans[-1][1] + (start - spans[-1][1]) % _DAY
        spans.append((start, start + ((end - start) % _DAY or _DAY)))
    return spans


def _at_most_two(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Only the longest break is kept, as in the shifts that earlier exports have stored."""
    breaks = [(before[1], after[0]) for before, after in pairwise(spans) if after[0] > before[1]]
    if not breaks:
        return [(spans[0][0], spans[-1][1])]
    pause, resume = max(breaks, key=lambda gap: gap[1] - gap[0])
    return [(spans[0][0], pause), (resume, spans[-1][1])]


def _clock(minute: int) -> str:
    return f"{minute % _DAY // 60:02}:{minute % 60:02}"
