"""What is still open in a month: faulty days, pending requests, and people who have not confirmed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple, get_args

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from attendance import wording
from attendance.closing.confirmation import ConfirmationState, SignOff, sign_offs
from attendance.closing.day_requests import DatedRequest, awaits_decision, by_day, leave_in, pending_in
from attendance.leave.types import leave_names
from attendance.models import Request
from attendance.reports.facts import schedules_for
from attendance.reports.members import Members
from attendance.reports.sheets import PersonMonth, sheets, whole_months
from attendance.requests.parts import dates_of
from attendance.rules.figures import Figures
from attendance.rules.results import Day
from attendance.rules.schedule import Schedule
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.database.heavy import taking_turns
from officeportal.core.notation import last_of_month
from officeportal.core.text import labelled, one_line

DayTopic = Literal["missingPunch", "absent", "workedOnLeave", "unscheduled"]
Topic = Literal["pending", DayTopic, ConfirmationState]
TOPIC_NAMES: dict[Topic, StrOrPromise] = {
    "pending": gettext_lazy("Pending requests"),
    "missingPunch": gettext_lazy("Days with a missing punch"),
    "absent": gettext_lazy("Days with absence"),
    "workedOnLeave": gettext_lazy("Days worked on leave"),
    "unscheduled": gettext_lazy("Unscheduled days"),
    "disputed": gettext_lazy("People who dispute"),
    "waiting": gettext_lazy("People yet to confirm"),
    "notAsked": gettext_lazy("People not asked to confirm"),
    "confirmed": gettext_lazy("People who confirmed"),
}
_MOST_REQUESTS, _MOST_PEOPLE = 20, 10


class OpenTopic(NamedTuple):
    about: Topic
    title: str
    total: int
    # The first of its requests or people, and how many more of them there are.
    named: list[str]
    more: int


@dataclass(frozen=True)
class FaultyDay:
    employee: Employee
    day: Day
    reason: str
    pending: list[Request]
    leave: list[Request]

    @property
    def awaits_decision(self) -> bool:
        return awaits_decision(self.day, self.pending)


class OpenItems:
    """Gathered in one pass over the month. It keeps dates and not days, of which there may be 300,000."""

    def __init__(self, month: date, months: Iterable[PersonMonth], pending: list[DatedRequest]) -> None:
        self.month, self.pending = month, pending
        self.rows: list[tuple[Employee, Figures]] = []
        self.dates: dict[DayTopic, dict[Employee, list[date]]] = {topic: {} for topic in get_args(DayTopic)}
        # Those with a day that needs attention, and no request for it yet.
        self.yet_to_act: list[Employee] = []
        self._pending_by_day = by_day(pending)
        for person, days, figures in months:
            self.rows.append((person, figures))
            self._add_days(person, days)
        self.people: dict[ConfirmationState, list[tuple[Employee, SignOff]]] = {
            state: [] for state in get_args(ConfirmationState)
        }
        for (person, _figures), sign_off in zip(self.rows, sign_offs(self.rows, month), strict=True):
            self.people[sign_off.state].append((person, sign_off))

    def _add_days(self, person: Employee, days: list[Day]) -> None:
        faulty = [day for day in days if day.needs_attention]
        found: dict[DayTopic, list[date]] = {
            "missingPunch": [day.date for day in faulty if day.missing_punches],
            "absent": [day.date for day in faulty if day.absent or day.absent_late_minutes],
            "workedOnLeave": [day.date for day in days if day.worked_on_leave],
            "unscheduled": [day.date for day in days if day.unscheduled],
        }
        for topic, dates in found.items():
            if dates:
                self.dates[topic][person] = dates
        if not all(awaits_decision(day, self._pending_by_day.get((person.pk, day.date), ())) for day in faulty):
            self.yet_to_act.append(person)

    @cached_property
    def totals(self) -> dict[Topic, int]:
        totals: dict[Topic, int] = {"pending": len(self.pending)}
        totals.update((topic, sum(map(len, dates.values()))) for topic, dates in self.dates.items())
        totals.update((state, len(people)) for state, people in self.people.items())
        return totals

    def days_of(self, topic: DayTopic) -> list[tuple[Employee, date]]:
        return [(person, day) for person, dates in self.dates[topic].items() for day in dates]

    def explain(self, page: Sequence[tuple[Employee, date]]) -> list[FaultyDay]:
        """A few of `days_of`, worked out again."""
        people, wanted = list(dict(page)), set(page)
        names, leave = leave_names(self.month), by_day(leave_in(self.month, people))
        return [
            FaultyDay(
                person,
                day,
                wording.reason_for(day, names),
                self._pending_by_day.get((person.pk, day.date), []),
                leave.get((person.pk, day.date), []),
            )
            for person, days in sheets(people, self.month, last_of_month(self.month))
            for day in days
            if (person, day.date) in wanted
        ]

    def summary(self) -> list[OpenTopic]:
        """What HR should know before closing."""
        requests = [each.request for each in self.pending[:_MOST_REQUESTS]]
        schedules = schedules_for(requests)
        topics = [self._topic("pending", [self._request_line(each, schedules[each.employee_id]) for each in requests])]
        for topic, dates in self.dates.items():
            named = [f"{person} × {len(own)}" for person, own in islice(dates.items(), _MOST_PEOPLE)]
            topics.append(self._topic(topic, named, len(dates)))
        for state in ("disputed", "waiting", "notAsked"):
            named = [
                f"{person} “{each.comment}”" if state == "disputed" else str(person)
                for person, each in self.people[state][:_MOST_PEOPLE]
            ]
            topics.append(self._topic(state, named))
        return [topic for topic in topics if topic.total]

    def _topic(self, about: Topic, named: list[str], people: int | None = None) -> OpenTopic:
        total = self.totals[about]
        return OpenTopic(about, str(TOPIC_NAMES[about]), total, [*map(one_line, named)], (people or total) - len(named))

    def _request_line(self, request: Request, schedule: Schedule) -> str:
        line = f"#{request.pk} {request.employee} · {request.type_name} · {wording.period(request)}"
        if any(day.replace(day=1) != self.month for day in dates_of(request, schedule)):
            note = _("Closing rejects only its days in %(month)s, and the rest stays pending.")
            return f"{line} · {note % {'month': f'{self.month:%Y-%m}'}}"
        return line


def in_words(topics: Iterable[OpenTopic]) -> list[str]:
    """A line for each topic, and one for each request."""
    lines = []
    for topic in topics:
        named = [*topic.named, *([_("and %(count)s more") % {"count": topic.more}] if topic.more else [])]
        for names in named if topic.about == "pending" else [", ".join(named)]:
            title = _("Pending request") if topic.about == "pending" else f"{topic.title} ({topic.total})"
            lines.append(labelled(title, names))
    return lines


def _pending_of(people: list[Employee], month: date) -> list[DatedRequest]:
    keys = {person.pk for person in people}
    return [each for each in pending_in(month) if each.request.employee_id in keys]


def pending_requests(actor: User, month: date, department: str | None = None) -> list[Request]:
    """Those of `open_items`, without working out anyone's month."""
    access.require_hr(actor)
    return [each.request for each in _pending_of(Members(actor, month, month, department=department).people, month)]


def open_items(actor: User, month: date, department: str | None = None) -> OpenItems:
    access.require_hr(actor)
    people = Members(actor, month, month, department=department).people
    with taking_turns(actor, len(people) * last_of_month(month).day):
        return OpenItems(month, whole_months(people, month), _pending_of(people, month))
