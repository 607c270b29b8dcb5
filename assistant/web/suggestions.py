"""What an empty chat offers. The built-in interpreter understands each, in both languages."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from officeportal.company import access

_SHOWN = 6


def suggestions_for(user: User) -> list[tuple[str, str]]:
    """Pairs of an icon and a request, those most particular to the person's role first."""
    hr, manager, employee = access.is_hr(user), access.is_manager(user), access.employee_of(user) is not None
    candidates = [
        (hr, "clock", _("Who in the company is not in yet today?")),
        (manager and not hr, "clock", _("Who on my team is not in yet today?")),
        (hr or manager, "inbox", _("Which requests are waiting for my approval?")),
        (hr or manager, "download", _("Attendance report for last month")),
        (hr, "alert", _("Who was late most often this month?")),
        (employee, "calendar", _("How is my attendance this month?")),
        (True, "room", _("Which rooms are free tomorrow from 2 to 3 pm?")),
        (employee, "inbox", _("How much annual leave do I have left?")),
        (employee, "alert", _("Show my missing punches this month")),
        (employee, "clock", _("Show my room bookings")),
        (True, "calendar", _("Which days are holidays next month?")),
    ]
    return [(icon, request) for fits, icon, request in candidates if fits][:_SHOWN]
