"""Days and requests in plain words."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from fractions import Fraction
from typing import get_args

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy
from django_stubs_ext import StrOrPromise

from attendance.models import Request
from attendance.rules.figures import hours, rounded
from attendance.rules.groups import NoShift, Plan
from attendance.rules.minutes import ONE_DAY, moment_of
from attendance.rules.results import Basis, Day, OvertimeClass, SpanResult, Status
from attendance.rules.shifts import ShiftRule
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
    "unscheduled": pgettext_lazy("day", "Unscheduled"),
    "excused": pgettext_lazy("day", "Excused"),
    "workedOnLeave": pgettext_lazy("day", "Worked on leave"),
}
OVERTIME_NAMES: dict[OvertimeClass, StrOrPromise] = {
    "workday": gettext_lazy("Workday overtime"),
    "restDay": gettext_lazy("Rest-day overtime"),
    "holiday": gettext_lazy("Holiday overtime"),
}
UNVERIFIED = gettext_lazy("It counts as approved, since the day lacks a clock-in or a clock-out to check it against.")


def plan_name(plan: Plan) -> str:
    if isinstance(plan, ShiftRule):
        return plan.title
    if plan is None:
        return _("Rest day")
    return _("Free hours") if plan is NoShift.FREE else pgettext("day", "Unscheduled")


def amount(value: Fraction, *, in_hours: bool) -> str:
    number = f"{rounded(value):g}"
    if in_hours:
        return _("%(number)s h") % {"number": number}
    return (_("%(number)s day") if value == 1 else _("%(number)s days")) % {"number": number}


def distance(metres: int) -> str:
    if metres < 1000:
        return _("%(metres)d m") % {"metres": metres}
    return _("%(kilometres)s km") % {"kilometres": f"{round(metres / 1000, 2 if metres < 10_000 else 0):g}"}


def field_punch(site: str | None, metres: int | None) -> str:
    if metres is None:
        return _("Field punch")
    return _("Field punch, %(distance)s from %(site)s") % {"distance": distance(metres), "site": site}


def written(when: date | datetime) -> str:
    return format_moment(when) if isinstance(when, datetime) else when.isoformat()


def half_of(request: Request) -> str | None:
    """Which half, for a request of just one half of a shift, or of that half each day."""
    if (request.start != request.end and not request.daily) or request.starts_midway == request.ends_midway:
        return None
    return "pm" if request.starts_midway else "am"


def _daily_period(request: Request) -> str:
    if request.start_time is None or request.end_time is None:
        last, time = request.end_date, _("second half") if request.starts_midway else _("first half")
    else:
        last = request.end_date - ONE_DAY * (request.end_time < request.start_time)
        time = f"{request.start_time:%H:%M}–{request.end_time:%H:%M}"
    return _("%(start)s to %(end)s, each day %(time)s") % {"start": request.start_date, "end": last, "time": time}


def period(request: Request) -> str:
    if request.daily:
        return _daily_period(request)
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
    causes = [*outcome, *_time_away(day, leave_names)]
    if day.overtime or day.approved_overtime:
        causes += _overtime(day)
    if day.cycle:
        causes += _cycle(day)
    return sentences(causes)


def about(subject: object, text: str) -> str:
    return _("%(subject)s: %(text)s") % {"subject": subject, "text": text}


def sentences(each: Iterable[str]) -> str:
    # A Chinese full stop carries its own space.
    return " ".join(each).replace("。 ", "。")


def _hours(minutes: int | Fraction) -> str:
    return amount(hours(minutes), in_hours=True)


def _exceptions(day: Day) -> Iterator[str]:
    if day.absent:
        message = _("Absent: no punch for the shift %(hours)s, and no approved request covers all of it.")
        yield message % {"hours": day.hours}
    if day.unscheduled or day.free:
        yield _ordinary(day)
    if day.free and day.missing_out:
        yield _("Missing punch: one punch gives no hours.")
    for each in () if day.free else day.checks:
        yield from _faults(day, each)
    if day.start_moved_by and (day.late_minutes or day.early_minutes or day.absent_late_minutes):
        yield _("The due times allow for flexible hours.")


def _faults(day: Day, judged: Day | SpanResult) -> Iterator[str]:
    times = {
        "due_in": clock(day, judged.due_in),
        "due_out": clock(day, judged.due_out),
        "in": clock(day, judged.punch_in),
        "out": clock(day, judged.punch_out),
        "late": judged.late_minutes or judged.absent_late_minutes,
        "early": judged.early_minutes,
    }
    if judged.not_in:
        yield _("Not in yet: due in at %(due_in)s, and no punch so far.") % times
    if judged.missing_in:
        yield _("Missing punch: no clock-in for %(due_in)s.") % times
    if judged.late_minutes:
        yield _("Late by %(late)d min: in at %(in)s, due at %(due_in)s.") % times
    if judged.seriously_late:
        yield _("The group counts that as serious lateness.")
    if judged.absent_late_minutes:
        yield _("In at %(in)s, due at %(due_in)s: the group counts %(late)d min late as half a day absent.") % times
    if judged.missing_out:
        yield _("Missing punch: no clock-out for %(due_out)s.") % times
    if judged.early_minutes:
        yield _("Left %(early)d min early: out at %(out)s, due at %(due_out)s.") % times


def _time_away(day: Day, leave_names: Mapping[int, str]) -> Iterator[str]:
    for taken in day.leave:
        name = leave_names[taken.leave_type]
        yield _("%(what)s: %(amount)s.") % {"what": name, "amount": amount(taken.days, in_hours=False)}
    if day.worked_on_leave:
        yield _("The whole shift is on leave, so these punches count for nothing in it.")
    if day.offsite:
        yield _("Approved off-site work needs no punch.")
    if day.excused:
        yield _("Excused by %(name)s: “%(reason)s”.") % {"name": day.excused.by, "reason": day.excused.reason}


def _overtime(day: Day) -> Iterator[str]:
    by_basis = dict.fromkeys(get_args(Basis), 0)
    for each in day.overtime:
        by_basis[each.basis] += each.minutes
    for overtime_class, name in OVERTIME_NAMES.items() if day.overtime else ():
        if minutes := sum(each.minutes for each in day.overtime if each.overtime_class == overtime_class):
            yield _("%(what)s: %(amount)s.") % {"what": name, "amount": _hours(minutes)}
    if minutes := by_basis["shift"]:
        yield _("%(amount)s of the shift fell on a statutory holiday, which needs no request.") % {
            "amount": _hours(minutes)
        }
    if minutes := by_basis["punches"]:
        yield _("%(amount)s counts by the punches alone, after the company's rounding.") % {"amount": _hours(minutes)}
    if day.overtime_unverified:
        yield str(UNVERIFIED)
    if (approved := length(day.approved_overtime)) > by_basis["request"] + day.cycle_extra_minutes:
        yield _(
            "Of %(amount)s of approved overtime, only what is past, between the punches and outside the shift and its "
            "break counts, after the company's rounding."
        ) % {"amount": _hours(approved)}


def _cycle(day: Day) -> Iterator[str]:
    amounts = {"amount": _hours(day.cycle_minutes), "extra": _hours(day.cycle_extra_minutes)}
    if day.cycle_extra_minutes:
        yield _("%(amount)s goes to the cycle's hours, with %(extra)s of extra time.") % amounts
    elif day.cycle_minutes:
        yield _("%(amount)s goes to the cycle's hours.") % amounts
    if (total := day.cycle_total) is None:
        return
    facts = {
        "first": total.first,
        "hours": _hours(total.minutes),
        "standard": _hours(total.standard),
        "overtime": _hours(total.overtime_minutes),
    }
    yield _("Since %(first)s, the cycle has %(hours)s against a standard of %(standard)s.") % facts
    if total.settled:
        yield _("It ends here, with %(overtime)s paid as workday overtime.") % facts


def _ordinary(day: Day) -> str:
    if day.unscheduled:
        return _("Unscheduled: the group has no pattern, and the rota nothing for this day. Nothing is due.")
    if day.free:
        punches = _punches(day) or _("It is a work day only with a punch.")
        return _("Free hours. %(punches)s") % {"punches": punches}
    if not day.shift:
        punched = day.punch_in is not None and not (day.approved_overtime or day.worked_minutes)
        return _("Rest day. Punches without approved overtime do not count.") if punched else _("Rest day.")
    if day.exempt:
        return _("Exempt from punching.")
    if (punches := _punches(day)) or day.leave or day.offsite or day.excused:
        return punches
    return _("The shift %(hours)s is not over yet.") % {"hours": day.hours}


def _punches(day: Day) -> str:
    times_told = []
    for each in day.checks:
        times = {"in": clock(day, each.punch_in), "out": clock(day, each.punch_out)}
        if each.punch_in is not None:
            times_told.append(
                (_("In at %(in)s.") if each.punch_out is None else _("In at %(in)s, out at %(out)s.")) % times
            )
        elif each.punch_out is not None:
            times_told.append(_("Out at %(out)s.") % times)
    return " ".join(times_told)
