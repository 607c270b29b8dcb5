"""The staff's sign-off of a month. An answer is to the figures as they were, and stands only while they are the same.

A closed month takes no answers and its figures are stored, so its states cannot move either.
"""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django_stubs_ext import StrOrPromise

from attendance.closing.guards import ClosedMonths, closed_months, lock_people
from attendance.flows.routing import hr_users
from attendance.models import MonthConfirmation
from attendance.reports.facts import rows_of
from attendance.reports.sheets import month_figures
from attendance.rules.figures import Figures
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month
from officeportal.core.text import one_line
from officeportal.notifications.kinds import declare_kind
from officeportal.notifications.sending import notify

DISPUTED = declare_kind("monthDisputed", gettext_lazy("Someone disputes their month (for HR)"))

ConfirmationState = Literal["notAsked", "waiting", "confirmed", "disputed"]
STATE_NAMES: dict[ConfirmationState, StrOrPromise] = {
    "notAsked": pgettext_lazy("month", "Not asked"),
    "waiting": pgettext_lazy("month", "Waiting"),
    "confirmed": pgettext_lazy("month", "Confirmed"),
    "disputed": pgettext_lazy("month", "Disputed"),
}
_MOST_AWAITED = 3


@dataclass(frozen=True, slots=True)
class SignOff:
    """One that is `waiting` and has an answer's time was answered before the figures changed."""

    state: ConfirmationState = "notAsked"
    answered_at: datetime | None = None
    comment: str = ""


def figures_key(figures: Figures) -> str:
    """Differs if the figures do, so that an answer can say which ones it is to."""
    return hashlib.sha256(json.dumps(figures.amounts(), sort_keys=True).encode()).hexdigest()[:12]


def _state(agrees: bool | None, then: dict[str, str], figures: Figures) -> ConfirmationState:
    # A figure that a later release added is not among those answered to.
    if agrees is None or not then.items() <= figures.amounts().items():
        return "waiting"
    return "confirmed" if agrees else "disputed"


def sign_offs(rows: Sequence[tuple[Employee, Figures]], month: date) -> list[SignOff]:
    """One for each row, in one query. No access is checked here."""
    figures = {person.pk: each for person, each in rows}
    stored = rows_of(MonthConfirmation, figures).filter(month=month)
    found = {
        person: SignOff(_state(agrees, amounts, figures[person]), answered_at, comment)
        for person, agrees, amounts, answered_at, comment in stored.values_list(
            "employee", "agrees", "amounts", "answered_at", "comment"
        ).iterator()
        if person in figures
    }
    return [found.get(person.pk) or SignOff() for person, _figures in rows]


def may_read_comment(actor: User, employee: Employee) -> bool:
    """It is written to HR, and may be about a manager."""
    return access.is_self(actor, employee) or access.is_hr(actor)


def awaited_months(actor: User) -> list[date]:
    """The latest of the open months that wait for the actor's own answer."""
    if (employee := access.employee_of(actor)) is None:
        return []
    asked = MonthConfirmation.objects.filter(employee=employee).exclude(month__in=closed_months())
    return [
        row.month
        for row in asked.order_by("-month")[:_MOST_AWAITED]
        for _person, figures in month_figures([employee], row.month)
        if _state(row.agrees, row.amounts, figures) == "waiting"
    ]


def require_over(month: date) -> None:
    if last_of_month(month) >= timezone.localdate():
        raise PortalError(_("%(month)s is not over yet, so it cannot be confirmed.") % {"month": f"{month:%Y-%m}"})


@transaction.atomic
def ask_to_confirm(actor: User, people: Collection[Employee], month: date) -> None:
    """Opens the month for these people. Those who were asked before keep their answers."""
    access.require_hr(actor)
    require_over(month)
    ClosedMonths().require_open([month])
    asked = (MonthConfirmation(employee=person, month=month) for person in people)
    MonthConfirmation.objects.bulk_create(asked, 2000, ignore_conflicts=True)


@transaction.atomic
def answer_month(
    actor: User, month: date, *, agree: bool, comment: str = "", seen: str | None = None
) -> tuple[Employee, SignOff]:
    """For the actor's own month. `seen` is the `figures_key` of what they looked at."""
    if (own := access.employee_of(actor)) is None:
        raise PortalError(_("Your sign-in has no employee record, and nobody confirms a month for someone else."))
    lock_people([own.pk])
    ClosedMonths().require_open([month])
    require_over(month)
    employee, named = Employee.objects.get(pk=own.pk), {"month": f"{month:%Y-%m}"}
    if not (rows := month_figures([employee], month)):
        raise PortalError(_("No day of %(month)s counts for you, so there is nothing to confirm.") % named)
    if (row := MonthConfirmation.objects.filter(employee=employee, month=month).first()) is None:
        raise PortalError(
            _("HR has not asked you to confirm %(month)s yet. You will get a notification when they do.") % named,
            "conflict",
        )
    [(_person, figures)], comment = rows, comment.strip()
    if seen is not None and seen != figures_key(figures):
        raise PortalError(
            _("Your figures for %(month)s have changed since you saw them. Check them, then answer again.") % named,
            "conflict",
        )
    if not agree and not one_line(comment):
        raise PortalError(_("To dispute a month, say in a comment what is wrong."))
    answer = (agree, comment, figures.amounts())
    if answer != (row.agrees, row.comment, row.amounts):
        row.agrees, row.comment, row.amounts = answer
        row.answered_at = timezone.now()
        row.save()
        if not agree:
            path = f"/attendance/month-end/?month={month:%Y-%m}&view=disputed"
            notify(actor, hr_users(employee), DISPUTED, partial(_dispute_text, employee, row), path)
    return employee, SignOff(_state(row.agrees, row.amounts, figures), row.answered_at, row.comment)


def _dispute_text(employee: Employee, row: MonthConfirmation) -> str:
    title = _("%(person)s disputes their figures for %(month)s") % {"person": employee, "month": f"{row.month:%Y-%m}"}
    return f"{one_line(title)}\n{one_line(row.comment)}"
