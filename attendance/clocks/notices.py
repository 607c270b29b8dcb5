"""Tells HR of a clock that is silent or shows the wrong time."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from attendance.flows.routing import hr_users
from attendance.models import Clock
from officeportal.company import access
from officeportal.core.notation import format_moment
from officeportal.core.text import name_some
from officeportal.notifications.kinds import declare_kind
from officeportal.notifications.sending import mark_outdated, notify

SILENT = declare_kind("clockSilent", gettext_lazy("A time clock has fallen silent (for HR)"))
WRONG_TIME = declare_kind("clockTimeOff", gettext_lazy("A time clock shows the wrong time (for HR)"))
_PAGE = "/admin/attendance/clock/"
_MOST_NAMED = 10


def silence(clock: Clock) -> str:
    assert clock.heard_at
    return _("%(clock)s has been silent since %(moment)s.") % {"clock": clock, "moment": format_moment(clock.heard_at)}


def shut_out(clock: Clock) -> str:
    message = _("%(clock)s calls from %(address)s, outside its network, and is refused.")
    return message % {"clock": clock, "address": clock.refused_address}


def wrong_time(clock: Clock) -> str:
    if clock.minutes_ahead > 0:
        message = _("%(clock)s is ahead by about %(gap)s. Its punches are kept aside.")
    else:
        message = _("%(clock)s seems to be behind by about %(gap)s. Its punches count as they came, so check them.")
    now = timezone.now()
    return message % {"clock": clock, "gap": timesince(now - timedelta(minutes=abs(clock.minutes_ahead)), now)}


def tell_wrong_time(clock: Clock) -> None:
    def text() -> str:
        advice = _("Restart it, and it takes the portal's time. If that does not help, set its time by hand.")
        return "\n".join([_("A time clock shows the wrong time"), wrong_time(clock), advice])

    notify(access.operator(), hr_users(), WRONG_TIME, text, _PAGE)


def tell_silent(clocks: Sequence[Clock]) -> None:
    """One notice for all, since they usually share the cause."""

    def text() -> str:
        title = _("Silent time clocks: %(clocks)s") % {"clocks": name_some(clocks, _MOST_NAMED)}
        lines = [shut_out(each) if each.is_shut_out else silence(each) for each in clocks[:_MOST_NAMED]]
        advice = _("Check the power and the network. A clock keeps its punches, and sends them when it is back.")
        return "\n".join([title, *lines, advice])

    notify(access.operator(), hr_users(), SILENT, text, _PAGE)


def end_silence() -> None:
    mark_outdated(SILENT, [_PAGE])
