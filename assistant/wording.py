"""A call's arguments in plain words. Every one is shown, under its own name if it has no label."""

from contextlib import suppress
from datetime import date
from typing import Any

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from assistant.messages import Step
from assistant.text import compact_json, one_line

_LABELS: dict[str, StrOrPromise] = {
    "approve": pgettext_lazy("argument", "Decision"),
    "requestId": pgettext_lazy("argument", "Request"),
    "requestIds": pgettext_lazy("argument", "Request"),
    "bookingId": pgettext_lazy("argument", "Booking"),
    "employeeId": pgettext_lazy("argument", "Employee"),
    "type": pgettext_lazy("argument", "Type"),
    "roomId": pgettext_lazy("argument", "Room"),
    "month": pgettext_lazy("argument", "Month"),
    "date": pgettext_lazy("argument", "Date"),
    "start": pgettext_lazy("argument", "From"),
    "startTime": pgettext_lazy("argument", "From"),
    "end": pgettext_lazy("argument", "To"),
    "endTime": pgettext_lazy("argument", "To"),
    "half": pgettext_lazy("argument", "Half day"),
    "subject": pgettext_lazy("argument", "Subject"),
    "attendees": pgettext_lazy("argument", "People"),
    "organizerId": pgettext_lazy("argument", "Organizer"),
    "private": pgettext_lazy("argument", "Private"),
    "repeat": pgettext_lazy("argument", "Repeats"),
    "repeatUntil": pgettext_lazy("argument", "Until"),
    "skipConflicts": pgettext_lazy("argument", "Skip dates that are taken"),
    "scope": pgettext_lazy("argument", "Applies to"),
    "compensation": pgettext_lazy("argument", "Compensation"),
    "reason": pgettext_lazy("argument", "Reason"),
    "comment": pgettext_lazy("argument", "Comment"),
    "force": pgettext_lazy("argument", "Despite open items"),
}
_VALUES: dict[tuple[str, str], StrOrPromise] = {
    ("approve", "true"): pgettext_lazy("value", "approve"),
    ("approve", "false"): pgettext_lazy("value", "reject"),
    ("type", "annual"): pgettext_lazy("value", "annual leave"),
    ("type", "sick"): pgettext_lazy("value", "sick leave"),
    ("type", "personal"): pgettext_lazy("value", "personal leave"),
    ("type", "inLieu"): pgettext_lazy("value", "time off in lieu"),
    ("type", "offsite"): pgettext_lazy("value", "off-site work"),
    ("type", "overtime"): pgettext_lazy("value", "overtime"),
    ("type", "correction"): pgettext_lazy("value", "punch correction"),
    ("half", "am"): pgettext_lazy("value", "morning"),
    ("half", "pm"): pgettext_lazy("value", "afternoon"),
    ("repeat", "daily"): pgettext_lazy("value", "daily"),
    ("repeat", "weekly"): pgettext_lazy("value", "weekly"),
    ("repeat", "biweekly"): pgettext_lazy("value", "every two weeks"),
    ("repeat", "monthly"): pgettext_lazy("value", "monthly"),
    ("scope", "this"): pgettext_lazy("value", "this one only"),
    ("scope", "following"): pgettext_lazy("value", "this one and all that follow"),
    ("scope", "series"): pgettext_lazy("value", "the whole series"),
    ("compensation", "pay"): pgettext_lazy("value", "overtime pay"),
    ("compensation", "timeOff"): pgettext_lazy("value", "time off in lieu"),
}


def _plain_value(value: Any) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return one_line(value if isinstance(value, str) and value.strip() else compact_json(value))


def portal_value(name: str, value: Any) -> str:
    if word := _VALUES.get((name, value if isinstance(value, str) else compact_json(value))):
        return str(word)
    if name in ("date", "start", "end", "repeatUntil") and isinstance(value, str):
        with suppress(ValueError):
            return f"{_plain_value(value)} {WEEKDAYS[date.fromisoformat(value[:10]).weekday()]}"
    return _plain_value(value)


def labelled(name: str, value: str) -> str:
    return _("%(label)s: %(value)s") % {"label": name, "value": value}


def argument_lines(arguments: dict[str, Any], *, of_portal: bool, meanings: dict[str, list[str]]) -> list[str]:
    """`meanings` are lines to show for an argument that has been looked up."""
    if not of_portal:
        return [labelled(one_line(name), _plain_value(value)) for name, value in arguments.items()]
    # The portal takes null for “left out”.
    names = [name for name in {**_LABELS, **arguments} if arguments.get(name) is not None]
    return [
        labelled(str(_LABELS.get(name) or one_line(name)), value)
        for name in names
        for value in meanings.get(name) or [portal_value(name, arguments[name])]
    ]


def in_a_line(step: Step) -> str:
    lines = argument_lines(step.call.arguments, of_portal=step.from_portal, meanings={})
    return f"{step.title} ({'; '.join(lines)})" if lines else step.title
