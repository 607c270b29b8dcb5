"""How a day's result is drawn: a word, a mark for where the word has no room, and a colour."""

from typing import NamedTuple

from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from attendance.rules.results import EXCEPTIONS, Status
from attendance.wording import STATUS_NAMES


class DayStyle(NamedTuple):
    label: StrOrPromise
    mark: StrOrPromise
    tone: str
    needs_attention: bool


_MARKS: dict[Status, tuple[StrOrPromise, str]] = {
    "normal": ("✓", "success"),
    "late": (pgettext_lazy("mark for late", "L"), "warning"),
    "earlyLeave": (pgettext_lazy("mark for left early", "E"), "warning"),
    "missingPunch": (pgettext_lazy("mark for missing punch", "M"), "danger"),
    "absent": (pgettext_lazy("mark for absent", "A"), "danger"),
    "notIn": (pgettext_lazy("mark for not in", "N"), "danger"),
    "leave": (pgettext_lazy("mark for leave", "V"), "violet"),
    "offsite": (pgettext_lazy("mark for off-site", "O"), "info"),
    "overtime": (pgettext_lazy("mark for overtime", "+"), "info"),
    "unverifiedOvertime": ("?", "warning"),
    "unscheduled": (pgettext_lazy("mark for unscheduled", "U"), "warning"),
    "excused": (pgettext_lazy("mark for excused", "X"), "info"),
    "workedOnLeave": (pgettext_lazy("mark for worked on leave", "W"), "warning"),
    "rest": (pgettext_lazy("mark for rest", "–"), "rest"),
    "upcoming": ("·", "upcoming"),
}
DAY_STYLES: dict[str, DayStyle] = {
    status: DayStyle(STATUS_NAMES[status], mark, tone, status in EXCEPTIONS) for status, (mark, tone) in _MARKS.items()
}
