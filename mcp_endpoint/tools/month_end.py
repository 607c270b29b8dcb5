"""Tools for the end of a month: HR's reminders, and the staff's sign-off."""

from typing import Annotated, Self

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from attendance.closing import reminders
from attendance.closing.confirmation import ConfirmationState, answer_month
from attendance.reports.months import last_month
from mcp_endpoint.fields import Limit, MomentText, Month, MonthText, Page, Result, Text
from mcp_endpoint.registry import tool
from officeportal.company import access
from officeportal.core.roles import name_of


class MonthAnswered(Result):
    employee_id: str
    name: str
    month: MonthText
    confirmation: ConfirmationState
    comment: str | None
    answered_at: MomentText | None


class Recipient(Result):
    """An administrator may have no employee record."""

    employee_id: str | None
    name: str
    department: str

    @classmethod
    def of(cls, user: User) -> Self:
        if employee := access.employee_of(user):
            return cls(employee_id=employee.code, name=employee.name, department=employee.department_path)
        return cls(employee_id=None, name=name_of(user), department="")


class RemindersSent(Page[Recipient]):
    """The items are those who were told. `alreadyTold` (today) and `cannotSignIn` count those left out."""

    about: reminders.About
    month: MonthText
    department: str | None
    already_told: int
    cannot_sign_in: int


@tool(_("Confirm or dispute a month"), writes=True)
def confirm_month(
    actor: User,
    month: Month,
    agree: bool,
    comment: Text | None = None,
    figures_key: Annotated[Text, Field(description="From checkAttendance; refused if they changed")] | None = None,
) -> MonthAnswered:
    """Confirm the caller's own figures for a month that HR asked about (考勤确认), or dispute them with agree false and
    a comment. First show the person checkAttendance."""
    employee, sign_off = answer_month(actor, month, agree=agree, comment=comment or "", seen=figures_key or None)
    return MonthAnswered(
        employee_id=employee.code,
        name=employee.name,
        month=month,
        confirmation=sign_off.state,
        comment=sign_off.comment or None,
        answered_at=sign_off.answered_at,
    )


@tool(_("Send reminders"), writes=True, listed_to=access.is_hr)
def send_reminders(
    actor: User,
    about: reminders.About,
    month: Month | None = None,
    department: Text | None = None,
    limit: Limit = 50,
) -> RemindersSent:
    """HR only: remind (催办) staff with exceptions, approvers of pending requests, or staff yet to confirm, at most
    once a day each. confirmation also opens the month for confirming. Default: last month. limit caps only the list.
    """
    month = month or last_month()
    sent = reminders.send_reminders(actor, about, month, department)
    return RemindersSent(
        items=[Recipient.of(user) for user in sent.told[:limit]],
        total=len(sent.told),
        about=about,
        month=month,
        department=department,
        already_told=sent.already_told,
        cannot_sign_in=sent.cannot_sign_in,
    )
