"""Tells people when their coming shifts change. One act gives each of them one notice."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from attendance.reports.facts import load_schedules
from attendance.rules.groups import Plan
from attendance.rules.minutes import ONE_DAY
from attendance.wording import plan_name
from officeportal.company.models import Employee
from officeportal.core.database.rehearsal import is_rehearsal
from officeportal.core.notation import dates_between
from officeportal.core.text import one_line
from officeportal.notifications.kinds import declare_kind
from officeportal.notifications.sending import notify

SHIFT_CHANGED = declare_kind("shiftChanged", gettext_lazy("One of your coming shifts changed"))

_MOST_LINES = 7
# A change that holds from a date on has no last day. It shows within this, unless the rota overrides it throughout.
_LOOK_AHEAD = 62 * ONE_DAY


class DayChange(NamedTuple):
    day: date
    before: Plan
    after: Plan

    @property
    def is_noticeable(self) -> bool:
        """To the person who works it, a shift is its name and its hours."""
        before, after = (getattr(plan, "title", plan) for plan in (self.before, self.after))
        return before != after


def tell_of_changes(actor: User, changes: Iterable[tuple[int, DayChange]]) -> None:
    """Each change comes with its person's key. Those before today tell nobody."""
    if is_rehearsal.get():
        return
    today = timezone.localdate()
    coming = defaultdict(list)
    for person, change in changes:
        if change.day >= today and change.is_noticeable:
            coming[person].append(change)
    # A team mostly has the same days, which are then worded once.
    readers = defaultdict(list)
    for key, employee in Employee.objects.select_related("user").in_bulk(coming).items():
        if own := sorted(change for change in coming[key] if employee.is_employed_on(change.day)):
            readers[tuple(own[: _MOST_LINES + 1])].append(employee.user)
    for told, users in readers.items():
        notify(actor, users, SHIFT_CHANGED, partial(_text, told), f"/rota/?view=mine&date={told[0].day}")


@contextmanager
def telling_of_changes(
    actor: User, people: Collection[Employee], starts: Iterable[date | None] = (None,)
) -> Iterator[None]:
    """Tells these people what the writes inside it do to their coming days. Enter it within their transaction.

    `starts` are the dates from which the writes hold, with None for the beginning.
    """
    today = timezone.localdate()
    firsts = {max(start or today, today) for start in starts}
    if is_rehearsal.get() or not (people and firsts):
        yield
        return
    dates = sorted({day for first in firsts for day in dates_between(first, first + _LOOK_AHEAD)})
    before = load_schedules(people, dates[0], dates[-1])
    yield
    after = load_schedules(people, dates[0], dates[-1])
    tell_of_changes(
        actor,
        (
            (person, DayChange(day, schedule.plan_on(day), after[person].plan_on(day)))
            for person, schedule in before.items()
            for day in dates
        ),
    )


def _text(changes: tuple[DayChange, ...]) -> str:
    lines = [
        one_line(f"{day} {WEEKDAYS_ABBR[day.weekday()]} · {plan_name(before)} → {plan_name(after)}")
        for day, before, after in changes[:_MOST_LINES]
    ]
    more = [_("Later days have changed too.")] if len(changes) > _MOST_LINES else []
    return "\n".join([_("Your shifts have changed"), *lines, *more])
