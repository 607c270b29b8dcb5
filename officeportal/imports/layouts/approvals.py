"""The approvals that an export lists beside a day. They state no year.

DingTalk: 事假05-18 08:30到05-20 18:00 24小时
WeCom:    调休假0.5天（2/28 下午 - 2/28 下午）, 补卡申请（02-25 09:00）
"""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from django.utils.translation import gettext as _

from attendance.rules.claims import CORRECTION, OFFSITE, OVERTIME
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_moment, plain
from officeportal.imports.batch import RequestRow, Who
from officeportal.imports.report import Place

_LENGTH = r"(?:(?:[\d.]+ ?(?:天|个?小时|分钟) ?)+)"
_EDGE = r"(?:(\d{4})[-/年])?(\d\d?)[-/月](\d\d?)日? ?(\d\d?:\d\d|上午|下午)?"
_APPROVAL = re.compile(
    rf"(?P<type>.+?) ?(?P<before>{_LENGTH})?\(?(?<![\d/-]){_EDGE}(?: ?[到至~–—-] ?{_EDGE})?\)? ?(?P<after>{_LENGTH})?"
)
# A separator ends an approval only after its length or its last time; elsewhere it is part of the type's name.
_SEPARATOR = re.compile(
    r"\s*\n\s*|(?<=[\d天时钟午)])\s*[,;、]\s*|(?:(?<=\d[天)]|小时|午\))|(?<=:\d\d))\s+(?=[^\W\d到至])"
)
# Dates in what was taken for the type belong to a form that is not understood. Swaps show in the day's shift.
_NO_TYPE = re.compile(r"\d[-/:]\d|[换调]班")
_HALVES = {"上午": "am", "下午": "pm"}
_KINDS = {CORRECTION: "补卡|补签|打卡", OVERTIME: "加班", OFFSITE: "出差|外出|外勤|公出|因公|差旅|拜访|培训|居家|远程"}
_LONGEST = 200


def split(cell: str) -> list[str]:
    lines = "\n".join(map(plain, cell.splitlines()))
    return list(filter(None, _SEPARATOR.split(lines.strip(",;\n"))))


def read(place: Place, person: Who, day: date, text: str) -> RequestRow:
    match = _APPROVAL.fullmatch(text) if len(text) < _LONGEST else None
    if not match or _NO_TYPE.search(match["type"]):
        raise PortalError(
            _("“%(text)s” is not leave, off-site work, overtime or a correction with its dates.") % {"text": text}
        )
    first, last = match.group(3, 4, 5, 6), match.group(7, 8, 9, 10) if match[8] else match.group(3, 4, 5, 6)
    first_day, last_day = _days(first, last, day, text)
    kind = kind_of(match["type"])
    return RequestRow(
        place,
        person,
        kind,
        start=_edge(first_day, first[3]),
        end=None if kind == CORRECTION else _edge(last_day, last[3]),
        start_half=_HALVES.get(first[3], ""),
        end_half=_HALVES.get(last[3], ""),
        unit="days" if (match["before"] or match["after"] or "天").rstrip().endswith("天") else "hours",
    )


def kind_of(name: str) -> str:
    """Companies name their own leave types, so whatever is nothing else is leave."""
    if not re.search("假(?!日)|休(?!息)", name):
        for kind, words in _KINDS.items():
            if re.search(words, name):
                return kind
    return name


def _days(first: tuple[str, ...], last: tuple[str, ...], day: date, text: str) -> tuple[date, date]:
    """In the years that put them around `day`, or else nearest to it."""
    periods = []
    for year in [int(first[0])] if first[0] else range(day.year - 1, day.year + 2):
        with suppress(ValueError):
            start = date(year, int(first[1]), int(first[2]))
            crosses_new_year = (int(last[1]), int(last[2])) < (start.month, start.day)
            periods.append((start, date(int(last[0] or year + crosses_new_year), int(last[1]), int(last[2]))))
    if not periods:
        raise PortalError(_("“%(text)s” does not exist in the calendar.") % {"text": text})
    return min(periods, key=lambda period: max(period[0] - day, day - period[1], timedelta()))


def _edge(day: date, clock: str | None) -> date | datetime:
    return parse_moment(f"{day} {clock}") if clock and clock not in _HALVES else day
