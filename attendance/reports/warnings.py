"""What a reader should know before trusting a month's figures."""

from collections.abc import Iterator, Sequence
from datetime import date

from django.utils.translation import gettext as _

from attendance.closing.guards import closed_months
from attendance.rules.figures import Figures
from officeportal.company.models import Employee
from officeportal.company.workcalendar import calendar_warnings
from officeportal.core.notation import last_of_month, months_between

_MOST_NAMED = 5

Rows = Sequence[tuple[Employee, Figures]]


def month_warnings(month: date, rows: Rows) -> list[str]:
    return [*calendar_warnings(month, last_of_month(month)), *_unscheduled(rows), *_open_months_of_cycle(month, rows)]


def _unscheduled(rows: Rows) -> Iterator[str]:
    if people := [person for person, figures in rows if figures.unscheduled_days]:
        yield _(
            "Unscheduled days: %(days)d, of %(people)s. Nothing is due on them, so nobody is late or absent. Fill in "
            "the rota, or give the group a pattern."
        ) % {
            "days": sum(figures.unscheduled_days for _person, figures in rows),
            "people": ", ".join(map(str, people[:_MOST_NAMED])) + ("…" if len(people) > _MOST_NAMED else ""),
        }


def _open_months_of_cycle(month: date, rows: Rows) -> Iterator[str]:
    starts = [cycle.first for _person, figures in rows if (cycle := figures.cycle) and cycle.settled]
    earlier = months_between(min(starts), month) - {month} if starts else set()
    if earlier and (still_open := earlier - closed_months()):
        yield _(
            "This month settles hours from %(months)s, still open. Close those first: a later change in them does not "
            "reach a closed month's overtime."
        ) % {"months": ", ".join(f"{each:%Y-%m}" for each in sorted(still_open))}
