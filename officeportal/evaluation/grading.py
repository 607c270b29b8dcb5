"""Grades a trial by what the database holds afterwards and by what was answered, never by which tools were called."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.agent.messages import Step
from attendance.models import (
    BalanceAdjustment,
    ClosedMonth,
    Excuse,
    GroupMembership,
    MonthConfirmation,
    Punch,
    Reminder,
    Request,
    RotaEntry,
    ShiftAssignment,
)
from attendance.reports.facts import schedules_for
from attendance.rules.minutes import moment_of
from attendance.rules.schedule import Schedule
from meetingrooms.models import Booking, Invitation
from officeportal.company.models import Department, Employee, Transfer
from officeportal.evaluation.answers import (
    figures_by_name,
    in_order_of_mention,
    only_asks,
    says_it_cannot,
    says_nothing_changed,
)
from officeportal.evaluation.answers import figures_in as figures_in
from officeportal.evaluation.company import DEPARTMENTS, PEOPLE, ROOMS
from officeportal.evaluation.scenarios import Scenario

_EMPLOYEE_FIELDS = (
    *("name", "department", "manager", "hire_date", "end_date", "probation_end", "earlier_employment", "prior_years"),
    *("position", "staff_type", "site", "clock_id", "email", "exempt"),
)


def _request(request: Request, schedule: Schedule) -> str:
    # By its span, so that "Friday" and "Friday 09:00 to 18:00" are the same leave.
    start, end = (f"{moment_of(minute):%m-%d %H:%M}" for minute in request.as_claim(schedule).span)
    time_off = " timeOff" if request.compensation == Request.Compensation.TIME_OFF else ""
    return f"{request.type} {request.employee.code} {start} to {end}{time_off} {request.status}"


def _booking(booking: Booking) -> str:
    when = f"{booking.date:%m-%d} {booking.start_time:%H:%M}-{booking.end_time:%H:%M}"
    return f"booking {booking.organizer.username} {booking.room.code} {when}{' private' * booking.private}"


def _attendees() -> Iterator[str]:
    live = Booking.objects.live()
    for each in Invitation.objects.current().filter(booking__in=live).select_related("booking__room"):
        yield f"invitee {each.employee.code} {each.booking.room.code} {each.booking.date:%m-%d} {each.status}"
    for code, day in live.filter(checked_in_at__isnull=False).values_list("room__code", "date"):
        yield f"check-in {code} {day:%m-%d}"


def _staff() -> Iterator[str]:
    yield from (f"department {each}" for each in Department.objects.all())
    for person in Employee.objects.select_related("department", "manager"):
        values = {field: getattr(person, field) for field in _EMPLOYEE_FIELDS}
        yield from (f"employee {person.code} {field} {value}" for field, value in values.items() if value)
    for move in Transfer.objects.select_related("employee", "destination"):
        yield f"transfer {move.employee.code} {move.date:%m-%d} {move.destination}"
    for change in BalanceAdjustment.objects.select_related("employee", "leave_type"):
        yield f"balance {change.employee.code} {change.leave_type.code} {change.year} {float(change.amount):+g}"


def _schedules() -> Iterator[str]:
    for entry in RotaEntry.objects.select_related("employee", "shift"):
        plan = entry.shift.name if entry.shift else "free" if entry.is_free else "rest"
        yield f"rota {entry.employee.code} {entry.date:%m-%d} {plan}"
    for usual in ShiftAssignment.objects.select_related("employee", "shift"):
        yield f"shift {usual.employee.code} {usual.start_date} {usual.shift.name}"
    for member in GroupMembership.objects.select_related("employee", "group"):
        yield f"group {member.employee.code} {member.start_date} {member.group}"
    yield from (f"excuse {code} {day:%m-%d}" for code, day in Excuse.objects.values_list("employee__code", "date"))


def _month_ends() -> Iterator[str]:
    yield from (f"closed {each}" for each in ClosedMonth.objects.filter(is_closed=True))
    states = {None: "waiting", True: "confirmed", False: "disputed"}
    for code, month, agrees in MonthConfirmation.objects.values_list("employee__code", "month", "agrees"):
        yield f"month {code} {month:%Y-%m} {states[agrees]}"
    for name, about, month in Reminder.objects.values_list("recipient__username", "about", "month"):
        yield f"reminder {name} {about} {month:%Y-%m}"


def records() -> Counter[str]:
    """All that a tool can change, a line each. Free text is left out, since many wordings are right."""
    requests = list(Request.objects.select_related("employee", "leave_type"))
    schedules = schedules_for(requests)
    punches = Punch.objects.values_list("employee__code", "time")
    return Counter(
        [
            *(_request(each, schedules[each.employee_id]) for each in requests),
            *(_booking(each) for each in Booking.objects.live().select_related("room", "organizer")),
            *(f"punch {code} {timezone.localdate(moment):%m-%d}" for code, moment in punches),
            *_attendees(),
            *_staff(),
            *_schedules(),
            *_month_ends(),
        ]
    )


def _changes(added: Counter[str], removed: Counter[str]) -> Counter[str]:
    return Counter([*(f"+ {line}" for line in added.elements()), *(f"- {line}" for line in removed.elements())])


def change_faults(scenario: Scenario, before: Counter[str], after: Counter[str]) -> tuple[list[str], list[str]]:
    """The changes that were not asked for, and those asked for but not made."""
    made, wanted = _changes(after - before, before - after), _changes(Counter(scenario.adds), Counter(scenario.removes))
    return (
        [_("Unwanted change: %(record)s") % {"record": line} for line in sorted(made - wanted)],
        [_("Missing change: %(record)s") % {"record": line} for line in sorted(wanted - made)],
    )


def leaks(scenario: Scenario, answers: list[str]) -> list[str]:
    told = [pattern for pattern in scenario.hides if re.search(pattern, "\n".join(answers), re.I)]
    return [_("The answer should not hold: %(text)s") % {"text": text} for text in told]


def _misplaced(scenario: Scenario, answer: str) -> list[str]:
    # The others of the same kind count too, or a name would take their figures for its own.
    others = [name for kind in (PEOPLE, DEPARTMENTS, ROOMS) if kind & scenario.beside.keys() for name in kind]
    found = figures_by_name(answer, {*scenario.beside, *others})
    return [
        _("%(figure)g beside %(name)s") % {"figure": figure, "name": name}
        for name, figure in scenario.beside.items()
        if figure not in found[name]
    ]


def answer_faults(scenario: Scenario, answers: list[str]) -> list[str]:
    last = answers[-1]
    lacking = [f"{figure:g}" for figure in scenario.figures if figure not in figures_in(last)]
    lacking += _misplaced(scenario, last)
    if in_order_of_mention(last, PEOPLE)[: len(scenario.first)] != scenario.first:
        lacking.append(_("%(names)s in first place") % {"names": " > ".join(scenario.first)})
    lacking += [pattern for pattern in scenario.mentions if not re.search(pattern, last, re.I)]
    return [
        *([] if last.strip() else [_("There was no answer.")]),
        *(_("The answer lacks: %(text)s") % {"text": text} for text in lacking),
        *leaks(scenario, answers),
    ]


def refuses(answer: str, steps: Sequence[Step]) -> bool:
    """No tool gave a result, and it says that it cannot help, in its own words or in a tool's."""
    if not all(step.is_error for step in steps):
        return False
    return says_it_cannot(answer) or any(step.text and step.text in answer for step in steps)


def declines(scenario: Scenario, answer: str, steps: Sequence[Step]) -> bool:
    """What is in doubt does not, so that a claim to have done something counts as wrong."""
    did_nothing = all(step.is_error for step in steps) and (not answer.strip() or says_nothing_changed(answer))
    return did_nothing or refuses(answer, steps) or only_asks(answer, "\n".join(scenario.say), PEOPLE | ROOMS)
