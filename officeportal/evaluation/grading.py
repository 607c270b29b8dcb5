"""Grades a trial by what the database holds afterwards and by what was answered, never by the calls made."""

import re
from collections import Counter

from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.models import ClosedMonth, Punch, Request
from attendance.reports.facts import schedules_for
from attendance.rules.minutes import moment_of
from attendance.rules.schedule import Schedule
from meetingrooms.models import Booking
from officeportal.core.notation import plain
from officeportal.evaluation.scenarios import Scenario

# Dates, times, IDs and the numbering of a list hold digits, but no figure.
_NOT_FIGURES = re.compile(r"\d+(?:[-:/]\d+)+|\d+ ?(?:[年月日号]|st|nd|rd|th)|[a-z#]\d+|^ *\d+[.)] ", re.I | re.M)
_SPELT_OUT = {
    number: rf"\b{english}\b|(?<![十周期])[{chinese}][次天个]"
    for number, (english, chinese) in enumerate(
        zip(
            ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
            ("二两", *"三四五六七八九十"),
            strict=True,
        ),
        start=2,
    )
}


def _request(request: Request, schedule: Schedule) -> str:
    # By its span, so that "Friday" and "Friday 09:00 to 18:00" are the same leave.
    start, end = (f"{moment_of(minute):%m-%d %H:%M}" for minute in request.as_claim(schedule).span)
    time_off = " timeOff" if request.compensation == Request.Compensation.TIME_OFF else ""
    return f"{request.type} {request.employee.code} {start} to {end}{time_off} {request.status}"


def _booking(booking: Booking) -> str:
    when = f"{booking.date:%m-%d} {booking.start_time:%H:%M}-{booking.end_time:%H:%M}"
    return f"booking {booking.organizer.username} {booking.room.code} {when}{' private' * booking.private}"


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
            *(f"closed {each}" for each in ClosedMonth.objects.filter(is_closed=True)),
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


def figures_in(answer: str) -> set[float]:
    text = _NOT_FIGURES.sub(" ", "\n".join(map(plain, answer.splitlines())))
    spelt_out = {number for number, words in _SPELT_OUT.items() if re.search(words, text, re.I | re.A)}
    return {float(each) for each in re.findall(r"\d+(?:\.\d+)?", text)} | spelt_out


def answer_faults(scenario: Scenario, answers: list[str]) -> list[str]:
    last = answers[-1]
    lacking = [f"{figure:g}" for figure in scenario.figures if figure not in figures_in(last)]
    lacking += [pattern for pattern in scenario.mentions if not re.search(pattern, last, re.I)]
    told = [pattern for pattern in scenario.hides if re.search(pattern, "\n".join(answers), re.I)]
    return [
        *([] if last.strip() else [_("There was no answer.")]),
        *(_("The answer lacks: %(text)s") % {"text": text} for text in lacking),
        *(_("The answer should not hold: %(text)s") % {"text": text} for text in told),
    ]
