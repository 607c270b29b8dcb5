"""Help with writing a group's pattern: starting points, its days in brief, and a month of it before it is saved."""

from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from itertools import groupby

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext
from django_stubs_ext import StrOrPromise

from attendance.models import AttendanceGroup, Shift
from attendance.reports.facts import shift_rules
from attendance.rules.figures import hours
from attendance.rules.groups import NoShift, Plan, read_day
from attendance.rules.shifts import ShiftRule
from attendance.scheduling.groups import save_group
from officeportal.company.workcalendar import CalendarDay, calendar_days, calendar_warnings
from officeportal.core.database.rehearsal import rehearsal
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month

_WEEK = 7


@dataclass(frozen=True)
class StartingPoint:
    title: StrOrPromise
    # A letter a day: D is the day shift, N the night shift, F free hours and - rest.
    days: str
    follows_holidays: bool = False

    def pattern(self, day_shift: Shift | None, night_shift: Shift | None) -> str:
        names = {
            "D": day_shift and day_shift.name,
            "N": night_shift and night_shift.name,
            "F": "free",
            "-": "rest",
        }
        if "D" in self.days and not day_shift:
            raise PortalError(_("Choose the shift for this starting point."))
        if "N" in self.days and not night_shift:
            raise PortalError(_("Choose the night shift for this starting point."))
        return "|".join(day_name(str(names[letter])) for letter in self.days)


# An office keeps the public holidays. A rotation covers every day, and a part-timer's work counts on any.
STARTING_POINTS = {
    "five": StartingPoint(gettext_lazy("Five-day week"), "DDDDD--", follows_holidays=True),
    "six": StartingPoint(gettext_lazy("Six-day week"), "DDDDDD-", follows_holidays=True),
    "alternating": StartingPoint(gettext_lazy("Six and five days in turn"), "DDDDDD-DDDDD--", follows_holidays=True),
    "two-two-two": StartingPoint(gettext_lazy("Rotation: two days, two nights, two off"), "DDNN--"),
    "one-one-two": StartingPoint(gettext_lazy("Rotation: a day, a night, two off"), "DN--"),
    "one-one": StartingPoint(gettext_lazy("Rotation: one on, one off"), "D-"),
    "two-two": StartingPoint(gettext_lazy("Rotation: two on, two off"), "DD--"),
    "free": StartingPoint(gettext_lazy("Free hours"), "F"),
    "rota": StartingPoint(gettext_lazy("By the rota alone"), ""),
}


def day_name(day: str) -> str:
    """A stored day in the reader's language. `read_day` must know each translation."""
    if isinstance(plan := read_day(day), str):
        return plan
    return pgettext("pattern", "free") if plan else pgettext("pattern", "rest")


def in_brief(group: AttendanceGroup) -> str:
    runs = [(day_name(day), len(list(run))) for day, run in groupby(group.days)]
    return " · ".join(f"{name} ×{count}" if count > 1 else name for name, count in runs) or _("By the rota alone")


def start_warning(group: AttendanceGroup) -> str | None:
    """Where the start date is probably not what was meant."""
    days = group.days
    if len(set(days)) < 2:
        return None
    if group.pattern_start is None:
        turn = _WEEK % len(days)
        if days != days[turn:] + days[:turn]:
            return _(
                "This pattern differs from week to week, so its start date decides who works when, and it has none. "
                "Enter a date on which its first day falls."
            )
    elif len(days) % _WEEK == 0 and (weekday := group.pattern_start.weekday()):
        return _(
            "The pattern's first day falls on a %(weekday)s. If its weeks begin on Monday, start it on a Monday. "
            "The day from which it applies is given when people join."
        ) % {"weekday": WEEKDAYS[weekday]}
    return None


@dataclass(frozen=True)
class PatternMonth:
    plans: dict[CalendarDay, Plan]
    warnings: list[str]

    @property
    def work_days(self) -> int:
        return sum(isinstance(plan, ShiftRule) for plan in self.plans.values())

    @property
    def scheduled_hours(self) -> Fraction:
        return hours(sum(plan.on(day.date).minutes for day, plan in self.plans.items() if isinstance(plan, ShiftRule)))

    @property
    def free_days(self) -> int:
        return list(self.plans.values()).count(NoShift.FREE)


def preview_month(actor: User, draft: AttendanceGroup, month: date) -> PatternMonth:
    """A copy with no members is saved and then undone, so the pattern is read and refused as it will be in earnest."""
    trial = AttendanceGroup(
        name=_("%(name)s (preview)") % {"name": draft.name[:80]},
        pattern=draft.pattern,
        pattern_start=draft.pattern_start,
        follows_holidays=draft.follows_holidays,
    )
    # In a transaction, a rehearsal does not copy an SQLite database, which would take far longer than these few writes.
    with transaction.atomic(), rehearsal():
        known = shift_rules()
        save_group(actor, trial)
        shifts = shift_rules()
    rule, last = trial.as_rule(shifts), last_of_month(month)
    warnings = [*filter(None, [start_warning(trial)]), *calendar_warnings(month, last)]
    if new := sorted(shifts.keys() - known.keys()):
        warnings.append(_("Saving also adds these shifts: %(names)s.") % {"names": "; ".join(new)})
    return PatternMonth({day: rule.plan_on(day) for day in calendar_days(month, last).values()}, warnings)
