"""Days and requests in plain words."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime
from fractions import Fraction

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django_stubs_ext import StrOrPromise

from attendance.models import Request
from attendance.rules.figures import hours, rounded
from attendance.rules.minutes import moment_of
from attendance.rules.results import Day, OvertimeClass, Status
from officeportal.core.intervals import length
from officeportal.core.notation import format_moment

STATUS_NAMES: dict[Status, StrOrPromise] = {
    "absent": pgettext_lazy("day", "Absent"),
    "notIn": pgettext_lazy("day", "Not in yet"),
    "missingPunch": pgettext_lazy("day", "Missing punch"),
    "late": pgettext_lazy("day", "Late"),
    "earlyLeave": pgettext_lazy("day", "Left early"),
    "unverifiedOvertime": pgettext_lazy("day", "Overtime without punches"),
    "leave": pgettext_lazy("day", "Leave"),
    "offsite": pgettext_lazy("day", "Off-site"),
    "overtime": pgettext_lazy("day", "Overtime"),
    "normal": pgettext_lazy("day", "Normal"),
    "upcoming": pgettext_lazy("day", "Upcoming"),
    "rest": pgettext_lazy("day", "Rest"),
}
OVERTIME_NAMES: dict[OvertimeClass, StrOrPromise] = {
    "workday": gettext_lazy("Workday overtime"),
    "restDay": gettext_lazy("Rest-day overtime"),
    "holiday": gettext_lazy("Holiday overtime"),
}


def amount(value: Fraction, *, in_hours: bool) -> str:
    number = f"{rounded(value):g}"
    if in_hours:
        return _("%(number)s h") % {"number": number}
    return (_("%(number)s day") if value == 1 else _("%(number)s days")) % {"number": number}


def written(when: date | datetime) -> str:
    return format_moment(when) if isinstance(when, datetime) else when.isoformat()


def half_of(request: Request) -> str | None:
    """Which half, for a request of just one half of a shift."""
    if request.start != request.end or request.starts_midway == request.ends_midway:
        return None
    return "pm" if request.starts_midway else "am"


def period(request: Request) -> str:
    start, end = written(request.start), written(request.end)
    if request.starts_midway:
        start = _("%(date)s (second half)") % {"date": start}
    if request.ends_midway:
        end = _("%(date)s (first half)") % {"date": end}
    if request.start == request.end:
        return end if request.ends_midway else start
    if request.start_date == request.end_date and request.start_time is not None and request.end_time is not None:
        return f"{start}–{request.end_time:%H:%M}"
    return _("%(start)s to %(end)s") % {"start": start, "end": end}


def describe(request: Request) -> str:
    number = f"#{request.pk} " if request.pk else ""
    return f"{number}{request.type_name} {period(request)} ({request.get_status_display()})"


def clock(day: Day, minute: int | None) -> str:
    """A time of the day's, with its date if that is another."""
    if minute is None:
        return ""
    moment = moment_of(minute)
    # Several times quicker than strftime, and a workbook has a few for each person and day.
    text = f"{moment.hour:02}:{moment.minute:02}"
    return text if moment.date() == day.date else f"{moment:%m-%d} {text}"


def reason_for(day: Day, leave_names: Mapping[int, str]) -> str:
    """Why a day came out as it did."""
    outcome = _exceptions(day) if day.needs_attention else filter(None, [_ordinary(day)])
    sentences = [*outcome, *_time_away(day, leave_names), *_overtime(day)]
    # A Chinese full stop carries its own space.
    return " ".join(sentences).replace("。 ", "。")


def _exceptions(day: Day) -> Iterator[str]:
    times = {
        "due_in": clock(day, day.due_in),
        "due_out": clock(day, day.due_out),
        "in": clock(day, day.punch_in),
        "out": clock(day, day.punch_out),
        "hours": day.hours,
        "late": day.late_minutes,
        "early": day.early_minutes,
    }
    if day.absent:
        yield _("Absent: no punch for the shift %(hours)s, and no approved request covers all of it.") % times
    if day.not_in:
        yield _("Not in yet: due in at %(due_in)s, and no punch so far.") % times
    if day.missing_in:
        yield _("Missing punch: no clock-in for %(due_in)s.") % times
    if day.late_minutes:
        yield _("Late by %(late)d min: in at %(in)s, due at %(due_in)s.") % times
    if day.missing_out:
        yield _("Missing punch: no clock-out for %(due_out)s.") % times
    if day.early_minutes:
        yield _("Left %(early)d min early: out at %(out)s, due at %(due_out)s.") % times
    if day.start_moved_by and (day.late_minutes or day.early_minutes):
        yield _("The due times allow for flexible hours.")


def _time_away(day: Day, leave_names: Mapping[int, str]) -> Iterator[str]:
    for taken in day.leave:
        name = leave_names[taken.leave_type]
        yield _("%(what)s: %(amount)s.") % {"what": name, "amount": amount(taken.days, in_hours=False)}
    if day.offsite:
        yield _("Approved off-site work needs no punch.")


def _overtime(day: Day) -> Iterator[str]:
    for overtime_class, name in OVERTIME_NAMES.items() if day.overtime else ():
        if minutes := sum(each.minutes for each in day.overtime if each.overtime_class == overtime_class):
            yield _("%(what)s: %(amount)s.") % {"what": name, "amount": amount(hours(minutes), in_hours=True)}
    if day.overtime_unverified:
        yield _("It counts as approved, since the day lacks a clock-in or a clock-out to check it against.")
    if (approved := length(day.approved_overtime)) > day.overtime_minutes:
        yield _(
            "Of %(amount)s of approved overtime, only what is past, between the punches and outside the shift and its "
            "break counts, after the company's rounding."
        ) % {"amount": amount(hours(approved), in_hours=True)}


def _ordinary(day: Day) -> str:
    times = {"in": clock(day, day.punch_in), "out": clock(day, day.punch_out), "hours": day.hours}
    if not day.shift:
        punched = day.punch_in is not None and not day.approved_overtime
        return _("Rest day. Punches without approved overtime do not count.") if punched else _("Rest day.")
    if day.exempt:
        return _("Exempt from punching.")
    if day.punch_in is not None:
        return (_("In at %(in)s.") if day.punch_out is None else _("In at %(in)s, out at %(out)s.")) % times
    if day.punch_out is not None:
        return _("Out at %(out)s.") % times
    return "" if day.leave or day.offsite else _("The shift %(hours)s is not over yet.") % times
