"""Where stored punches were made: who is told of a field punch, who sees a position, and for how long."""

from datetime import date, datetime
from functools import partial
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from attendance.flows.routing import hr_users
from attendance.models import PunchPlace
from attendance.reports.days import list_days
from officeportal.company import access
from officeportal.core.notation import format_moment
from officeportal.core.text import one_line
from officeportal.notifications.kinds import declare_kind
from officeportal.notifications.sending import notify

FIELD_PUNCH = declare_kind("fieldPunch", gettext_lazy("Someone below you made a field punch"))


def tell_of_field_punch(actor: User, place: PunchPlace, day: date) -> None:
    """The nearest manager or, with none, HR."""
    employee = place.punch.employee
    manager = access.approver_of(employee)
    path = f"/attendance/day/?{urlencode({'employee': employee.code, 'date': day})}"
    notify(actor, [manager.user] if manager else hr_users(employee), FIELD_PUNCH, partial(_text, place), path)


def _text(place: PunchPlace) -> str:
    """Nothing of the position: a notice goes out by mail, and stays with a manager who has moved on."""
    punch = place.punch
    title = _("Field punch by %(name)s") % {"name": punch.employee.name}
    return "\n".join(map(one_line, [title, f"{punch.employee.code} · {format_moment(punch.time)}", place.note]))


def positions_on(actor: User, reference: str | None, day: date) -> list[PunchPlace]:
    """For pages only. In a tool's result a position would reach a model, and stay in a conversation."""
    days, _total = list_days(
        actor, (day, day), employee=reference, department=None, everyone=False, wanted=None, limit=1, offset=0
    )
    return [punch.place for each in days for punch in each.punches if punch.place and punch.place.point]


def prune(before: datetime) -> int:
    """Erases the positions of earlier punches, and counts them. The site, distance and note stay."""
    old = PunchPlace.objects.filter(latitude__isnull=False, punch__time__lt=before)
    return old.update(latitude=None, longitude=None, accuracy=None)
