"""What a reader should know before trusting a month's figures."""

from collections.abc import Iterator, Sequence
from datetime import date

from django.utils.translation import gettext as _

from attendance.clocks.warnings import month_end_warnings
from attendance.closing.guards import closed_months
from attendance.rules.figures import Figures
from officeportal.company.models import Employee
from officeportal.company.workcalendar import calendar_warnings
from officeportal.core.notation import last_of_month, months_between
from officeportal.core.text import name_some

_MOST_NAMED = 5

Rows = Sequence[tuple[Employee, Figures]]


def month_warnings(month: date, rows: Rows) -> list[str]:
    return [*calendar_warnings(month, last_of_month(month)), *_unscheduled(rows), *_open_months_of_cycle(month, rows)]


def closing_warnings(month: date, rows: Rows) -> list[str]:
    """For HR alone, since those about clocks concern the whole company."""
    return [*month_warnings(month, rows), *month_end_warnings(month)]


def _unscheduled(rows: Rows) -> Iterator[str]:
    if people := [person for person, figures in rows if figures.unscheduled_days]:
        yield unscheduled_warning(sum(figures.unscheduled_days for _person, figures in rows), people)


def unscheduled_warning(days: int, people: Sequence[object]) -> str:
    return _(
        "Unscheduled days: %(days)d, of %(people)s. Nothing is due on them, so nobody is late or absent. Fill in "
        "the rota, or give the group a pattern."
    ) % {"days": days, "people": name_some(people, _MOST_NAMED)}


def _open_months_of_cycle(month: date, rows: Rows) -> Iterator[str]:
    starts = [cycle.first for _person, figures in rows if (cycle := figures.cycle) and cycle.settled]
    earlier = months_between(min(starts), month) - {month} if starts else set()
    if earlier and (still_open := earlier - closed_months()):
        yield _(
            "This month settles hours from %(months)s, still open. Close those first: a later change in them does not "
            "reach a closed month's overtime."
        ) % {"months": ", ".join(f"{each:%Y-%m}" for each in sorted(still_open))}
