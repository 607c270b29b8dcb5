"""What cards need to draw a tool's result, which is plain JSON."""

import math
import zlib
from collections.abc import Iterable
from datetime import date
from typing import Any
from urllib.parse import urlencode, urlsplit

from django import template
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.rules.figures import hours, rounded
from meetingrooms.models import Room
from officeportal.company.workcalendar import calendar_days
from officeportal.core.notation import dates_between, last_of_month
from officeportal.pages import timeline
from officeportal.pages.day_styles import DAY_STYLES, DayStyle
from officeportal.pages.timeline import Data

register = template.Library()

_CHANGING = (
    *("status", "step", "approver", "start", "end", "days", "hours", "creditedHours", "attachmentCount"),
    *("canDecide", "canCancel", "cancelWarning", "earliestFromDate"),
)


@register.simple_tag
def address(name: str, *args: object, **query: object) -> str:
    """A page's address, with the parts of the query that have a value."""
    given = urlencode({key: value for key, value in query.items() if value})
    return f"{reverse(f'pages:{name}', args=args)}?{given}".removesuffix("?")


@register.filter
def has_field_punch(day: dict[str, Any]) -> bool:
    return any((punch.get("place") or {}).get("fieldPunch") for punch in day["punches"])


@register.filter
def on_this_host(url: str) -> str:
    """A result's link names the portal's own address, and the session may belong to another of its names."""
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


@register.filter
def request_version(item: Data) -> str:
    """Differs once a request's card is out of date, as is one from a release that had fewer fields."""
    files = [each["attachmentId"] for each in item.get("attachments", ())]
    return str(zlib.crc32(repr([*map(item.get, _CHANGING), files]).encode()))


@register.filter
def figure(number: float) -> str:
    return f"{number:.2f}".rstrip("0").removesuffix(".")


@register.filter
def in_hours(minutes: int) -> str:
    return figure(rounded(hours(minutes)))


@register.filter
def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


@register.filter
def named_by(code: str, names: dict[str, str]) -> str:
    return names.get(code, code)


@register.filter
def day_name(written: str | date) -> str:
    day = date.fromisoformat(str(written))
    is_this_year = day.year == timezone.localdate().year
    return dateformat.format(day, pgettext("date", "D j M") if is_this_year else pgettext("date", "D j M Y"))


@register.filter
def month_name(written: str | date) -> str:
    return dateformat.format(_first_of(str(written)), pgettext("date", "F Y"))


@register.filter
def is_past_month(month: str) -> bool:
    return last_of_month(_first_of(month)) < timezone.localdate()


def _first_of(month: str) -> date:
    return date.fromisoformat(f"{month[:7]}-01")


@register.filter
def clock(moment: str | None, day: str) -> str:
    """The time of a moment, with a word if it falls beside the day that owns it."""
    if not moment:
        return "–"
    if moment[:10] == day:
        return moment[11:]
    return (_("%(time)s next day") if moment > day else _("%(time)s the day before")) % {"time": moment[11:]}


@register.filter
def day_style(status: str) -> DayStyle:
    return DAY_STYLES[status]


@register.inclusion_tag("assistant/cards/parts/legend.html")
def legend(statuses: Iterable[str]) -> dict[str, Any]:
    shown = set(statuses)
    return {"styles": [day_style for status, day_style in DAY_STYLES.items() if status in shown]}


@register.inclusion_tag("assistant/cards/parts/calendar.html")
def month_calendar(result: Data) -> dict[str, Any]:
    first, today = _first_of(result["month"]), timezone.localdate()
    days = [
        {"date": day, "day_style": DAY_STYLES.get(result["calendar"].get(str(day))), "is_today": day == today}
        for day in dates_between(first, last_of_month(first))
    ]
    return {"result": result, "weekdays": WEEKDAYS_ABBR.values(), "blanks": range(first.weekday()), "days": days}


@register.inclusion_tag("assistant/cards/parts/rooms/timeline.html")
def room_timeline(rooms: Data | list[Data], day: str | date, attendees: str = "") -> dict[str, Any]:
    """Of several rooms, each under its name, or of one. A click on a free slot books it for so many people."""
    listed = rooms if isinstance(rooms, list) else [rooms]
    scale = timeline.Scale.over(listed)
    tracks = [scale.track(room, str(day)) for room in listed]
    return {"hours": scale.hours, "tracks": tracks, "is_named": listed is rooms, "attendees": attendees}


@register.inclusion_tag("assistant/cards/parts/rooms/timeline.html")
def days_timeline(schedule: Data) -> dict[str, Any]:
    """Of one room, with a track for each of its days."""
    days = [schedule | each for each in schedule["days"]]
    calendar = calendar_days(*(date.fromisoformat(days[index]["date"]) for index in (0, -1)))
    scale = timeline.Scale.over(days)
    tracks = [scale.track(each, each["date"]) | {"day": day} for each, day in zip(days, calendar.values(), strict=True)]
    return {"hours": scale.hours, "tracks": tracks, "is_named": True}


@register.inclusion_tag("assistant/cards/parts/rooms/heat_map.html")
def heat_map(rooms: list[Data]) -> dict[str, Any]:
    by_room = [(room, {each["hour"]: each for each in room.get("byHour", ())}) for room in rooms]
    hours = sorted({hour for _room, cells in by_room for hour in cells})
    return {"hours": hours, "rows": [(room, list(map(cells.get, hours))) for room, cells in by_room]}


@register.filter
def heat(share: float) -> int:
    """From 0, for unused, to 5."""
    return math.ceil(5 * share)


@register.filter
def has_one_place(meetings: list[Data]) -> bool:
    return len({(each.get("roomId"), each.get("startTime"), each.get("endTime")) for each in meetings}) == 1


@register.filter
def days_off(skipped: list[Data], wanted: bool = True) -> list[Data]:
    return [each for each in skipped if (each.get("cause") == "dayOff") == wanted]


@register.filter
def first_offer(slot: Data) -> Data:
    span = timeline.span_of(slot)
    return timeline.offer(span, span.start)


@register.filter
def room_title(code: str, name: str) -> str:
    return str(Room(code=code, name=name))


@register.filter
def weekday_letter(day: date) -> str:
    return pgettext("weekdays from Monday", "MTWTFSS")[day.weekday()]
