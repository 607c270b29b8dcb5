"""HR's reminders about a month. Each person gets one a day at most, for each subject and month."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from attendance.closing import confirmation
from attendance.closing.day_requests import waiting_for
from attendance.closing.guards import ClosedMonths, closed_months, lock_reminders, refusal
from attendance.closing.open_items import open_items, pending_requests
from attendance.models import Reminder
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.notifications.kinds import declare_kind
from officeportal.notifications.sending import mark_outdated, notify

About = Literal["exceptions", "approvals", "confirmation"]


class _Notice(NamedTuple):
    kind: str
    text: StrOrPromise
    path: str

    def path_in(self, month: date) -> str:
        return self.path.format(month=f"{month:%Y-%m}")


_NOTICES: dict[About, _Notice] = {
    "exceptions": _Notice(
        declare_kind("exceptionsReminder", _("HR reminds you of days that need attention")),
        _("Some of your days in %(month)s need attention\nCorrect a punch or file leave before the month is closed."),
        "/attendance/?month={month}",
    ),
    "approvals": _Notice(
        declare_kind("approvalsReminder", _("HR reminds you of requests to decide")),
        _("Requests of %(month)s wait for your decision\nDecide them before the month is closed."),
        "/requests/?view=decide",
    ),
    "confirmation": _Notice(
        declare_kind("confirmationReminder", _("HR asks you to confirm your month")),
        _("Please confirm your attendance for %(month)s\nCheck your figures, then confirm them or say what is wrong."),
        "/attendance/?month={month}",
    ),
}


@dataclass(frozen=True)
class Reminded:
    told: list[User]
    already_told: int
    cannot_sign_in: int


def send_reminders(actor: User, about: About, month: date, department: str | None = None) -> Reminded:
    """`confirmation` also opens the month for confirming."""
    access.require_hr(actor)
    if month in closed_months():
        raise refusal(month)
    if about == "confirmation":
        confirmation.require_over(month)
    # Before the transaction, so that no clock-in waits while a large company's month is worked out.
    keys, not_asked = _concerned(actor, about, month, department)
    users = User.objects.select_related("employee__department").order_by("employee__code", "username")
    concerned = [user for user in users.iterator() if user.pk in keys]
    reachable = list(filter(access.can_sign_in, concerned))
    with transaction.atomic():
        ClosedMonths().require_open([month])
        lock_reminders()
        if about == "confirmation":
            confirmation.ask_to_confirm(actor, not_asked, month)
        told = _tell_once_a_day(reachable, about, month)
    return Reminded(told, len(reachable) - len(told), len(concerned) - len(reachable))


def _concerned(actor: User, about: About, month: date, department: str | None) -> tuple[set[int], list[Employee]]:
    """The keys of the users to tell, and the people for whom the month is first to be opened."""
    if about == "approvals":
        return {user.pk for users in waiting_for(pending_requests(actor, month, department)) for user in users}, []
    items = open_items(actor, month, department)
    if about == "exceptions":
        return {person.user_id for person in items.yet_to_act}, []
    not_asked, waiting = ([person for person, _sign_off in items.people[state]] for state in ("notAsked", "waiting"))
    return {person.user_id for person in (*not_asked, *waiting)}, not_asked


def _tell_once_a_day(users: list[User], about: About, month: date) -> list[User]:
    today, notice = timezone.localdate(), _NOTICES[about]
    done = set(Reminder.objects.filter(month=month, about=about, sent_on=today).values_list("recipient", flat=True))
    told = [user for user in users if user.pk not in done]
    Reminder.objects.bulk_create(
        (Reminder(recipient=user, about=about, month=month, sent_on=today) for user in told),
        2000,
        update_conflicts=True,
        update_fields=["sent_on"],
        unique_fields=["month", "about", "recipient"],
    )
    # Not as the actor, whom `notify` would skip: HR has a month of their own, too.
    sender = access.operator()
    notify(sender, told, notice.kind, lambda: str(notice.text) % {"month": f"{month:%Y-%m}"}, notice.path_in(month))
    return told


def end_reminders(month: date) -> None:
    """Once it is closed, those that lead to the month stop counting on people's bells."""
    for about in ("exceptions", "confirmation"):
        mark_outdated(_NOTICES[about].kind, [_NOTICES[about].path_in(month)])
