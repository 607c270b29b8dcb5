"""What a notification can be about. Each app declares its own kinds when it is loaded."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django_stubs_ext import StrOrPromise

from officeportal.core.mail import CalendarPart

# From a recipient and a notification's `event`, that event as it now stands for them.
CalendarSource = Callable[[User, str], CalendarPart | None]

KINDS: dict[str, StrOrPromise] = {}
CALENDARS: dict[str, CalendarSource] = {}


def declare_kind(code: str, label: StrOrPromise, calendar: CalendarSource | None = None) -> str:
    """Programs read the code, and people see the label where they choose what comes by mail or by bot."""
    KINDS[code] = label
    if calendar:
        CALENDARS[code] = calendar
    return code
