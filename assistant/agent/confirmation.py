"""Which calls wait for the person, the summary that they confirm, and which messages mean yes.

The summary is made from the real arguments, and no model has a word in it.
"""

import asyncio
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from assistant.agent.messages import RequestedCall, Step
from assistant.backends.base import Asker
from assistant.mcp_client import config
from assistant.mcp_client.config import PORTAL
from assistant.mcp_client.toolbox import ServerTool, Toolbox
from officeportal.core.notation import plain
from officeportal.core.text import compact_json, one_line

_YES = re.compile(
    r"(?:确认|确定|同意|是的?|好的?|可以|没问题|yes|y|ok|okay|sure|confirm|confirmed|go ahead)"
    r"(?:[ ,、]*(?:确认|确定|吧|谢谢|please|confirm|go ahead|thanks))*[ .。!~]*"
)


def is_yes(message: str) -> bool:
    """Only a plain one. “Yes, but at three” and “确认吗？” are not."""
    return _YES.fullmatch(plain(message).lower().strip("\"'“”「」")) is not None


def _is_own_clock_in(tool: ServerTool, call: RequestedCall, asker: Asker) -> bool:
    if not (tool.server.acts_as_person and tool.spec.name == "clockIn"):
        return False
    person = call.arguments.get("employeeId")
    return person is None or plain(str(person)).casefold() in (asker.employee_id.casefold(), asker.name.casefold())


def runs_at_once(tool: ServerTool, call: RequestedCall, asker: Asker) -> bool:
    return (
        tool.spec.read_only
        or config.selects(tool.server.auto_approve, tool.spec.name)
        or _is_own_clock_in(tool, call, asker)
    )


_LABELS: dict[str, StrOrPromise] = {
    "approve": pgettext_lazy("argument", "Decision"),
    "agree": pgettext_lazy("argument", "Your answer"),
    "about": pgettext_lazy("argument", "Reminds"),
    "requestId": pgettext_lazy("argument", "Request"),
    "requestIds": pgettext_lazy("argument", "Request"),
    "bookingId": pgettext_lazy("argument", "Booking"),
    "employeeId": pgettext_lazy("argument", "Employee"),
    "employeeIds": pgettext_lazy("argument", "Employee"),
    "name": pgettext_lazy("argument", "Name"),
    "department": pgettext_lazy("argument", "Department"),
    "newDepartment": pgettext_lazy("argument", "Add the department"),
    "everyone": pgettext_lazy("argument", "Everyone"),
    "type": pgettext_lazy("argument", "Type"),
    "roomId": pgettext_lazy("argument", "Room"),
    "month": pgettext_lazy("argument", "Month"),
    "date": pgettext_lazy("argument", "Date"),
    "start": pgettext_lazy("argument", "From"),
    "startTime": pgettext_lazy("argument", "From"),
    "startDate": pgettext_lazy("argument", "From"),
    "end": pgettext_lazy("argument", "To"),
    "endTime": pgettext_lazy("argument", "To"),
    "endDate": pgettext_lazy("argument", "Last day"),
    "shift": pgettext_lazy("argument", "Shift"),
    "swap": pgettext_lazy("argument", "Swap their days"),
    "group": pgettext_lazy("argument", "Attendance group"),
    "effectiveDate": pgettext_lazy("argument", "Effective date"),
    "managerId": pgettext_lazy("argument", "Manager"),
    "hireDate": pgettext_lazy("argument", "Hire date"),
    "probationEnd": pgettext_lazy("argument", "Probation ends"),
    "position": pgettext_lazy("argument", "Position"),
    "staffType": pgettext_lazy("argument", "Staff type"),
    "site": pgettext_lazy("argument", "Work site"),
    "clockId": pgettext_lazy("argument", "Clock number"),
    "priorYears": pgettext_lazy("argument", "Years worked before"),
    "email": pgettext_lazy("argument", "Email"),
    "exempt": pgettext_lazy("argument", "Exempt from punching"),
    "clear": pgettext_lazy("argument", "Empties"),
    "amount": pgettext_lazy("argument", "Amount"),
    "year": pgettext_lazy("argument", "Year"),
    "half": pgettext_lazy("argument", "Half day"),
    "daily": pgettext_lazy("argument", "The same time each day"),
    "fromDate": pgettext_lazy("argument", "Only its days from"),
    "step": pgettext_lazy("argument", "Step"),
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
    "note": pgettext_lazy("argument", "Note"),
    "undo": pgettext_lazy("argument", "Take it back"),
    "figuresKey": pgettext_lazy("argument", "Version of the figures"),
    "limit": pgettext_lazy("argument", "Names to list"),
    "force": pgettext_lazy("argument", "Despite open items"),
}
_VALUES: dict[tuple[str, str], StrOrPromise] = {
    ("approve", "true"): pgettext_lazy("value", "approve"),
    ("approve", "false"): pgettext_lazy("value", "reject"),
    ("agree", "true"): pgettext_lazy("value", "the figures are right"),
    ("agree", "false"): pgettext_lazy("value", "the figures are wrong"),
    ("about", "exceptions"): pgettext_lazy("value", "staff with days that need attention"),
    ("about", "approvals"): pgettext_lazy("value", "approvers of pending requests"),
    ("about", "confirmation"): pgettext_lazy("value", "staff yet to confirm, and opens the month for confirming"),
    ("type", "annual"): pgettext_lazy("value", "annual leave"),
    ("type", "sick"): pgettext_lazy("value", "sick leave"),
    ("type", "personal"): pgettext_lazy("value", "personal leave"),
    ("type", "inLieu"): pgettext_lazy("value", "time off in lieu"),
    ("type", "offsite"): pgettext_lazy("value", "off-site work"),
    ("type", "overtime"): pgettext_lazy("value", "overtime"),
    ("type", "correction"): pgettext_lazy("value", "punch correction"),
    ("shift", "rest"): pgettext_lazy("value", "rest"),
    ("shift", "free"): pgettext_lazy("value", "free hours"),
    ("shift", "clear"): pgettext_lazy("value", "back to the pattern"),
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
_DATES = ("date", "start", "end", "repeatUntil", "startDate", "endDate", "effectiveDate", "fromDate")


def _plain_value(value: Any) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return one_line(value if isinstance(value, str) and value.strip() else compact_json(value))


def portal_value(name: str, value: Any) -> str:
    if word := _VALUES.get((name, value if isinstance(value, str) else compact_json(value))):
        return str(word)
    if name == "employeeIds" and isinstance(value, list):
        return ", ".join(map(_plain_value, value))
    if name == "clear" and isinstance(value, list):
        return ", ".join(str(_LABELS.get(str(each)) or _plain_value(each)) for each in value)
    if name in _DATES and isinstance(value, str):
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
    # In Chinese, the usual word for a comment is an approver's.
    labels = _LABELS | {"comment": _LABELS["note"]} if "agree" in arguments else _LABELS
    return [
        labelled(str(labels.get(name) or one_line(name)), value)
        for name in names
        for value in meanings.get(name) or [portal_value(name, arguments[name])]
    ]


def summarize_step(step: Step) -> str:
    lines = argument_lines(step.call.arguments, of_portal=step.from_portal, meanings={})
    return f"{step.title} ({'; '.join(lines)})" if lines else step.title


Item = dict[str, Any]
_MOST_LOOKED_UP = 10


async def _items(toolbox: Toolbox, name: str, arguments: Item) -> list[Item] | None:
    """None if the look-up cannot be made."""
    call = RequestedCall(name=name, arguments=arguments, target=(PORTAL, name))
    if (tool := toolbox.find(call)) is None or not tool.spec.read_only:
        return None
    step, _fault = await toolbox.call(tool, call)
    return None if step.is_error or not isinstance(step.data, dict) else step.data.get("items")


def _request(item: Item) -> list[Any]:
    period = " – ".join(dict.fromkeys(filter(None, (item.get("start"), item.get("end")))))
    words = [portal_value(name, item[name]) for name in ("type", "half") if item.get(name)]
    return [item.get("name"), item.get("employeeId"), *words, item.get("period") if item.get("daily") else period]


def _request_to_cancel(item: Item) -> list[Any]:
    return [*_request(item), item.get("cancelWarning") and f"· {item['cancelWarning']}"]


def _booking(item: Item) -> list[Any]:
    when = f"{portal_value('date', item.get('date'))} {item.get('startTime')}–{item.get('endTime')}"
    return [item.get("roomId"), when, item.get("organizer"), item.get("subject") and f"“{item['subject']}”"]


def _lines(ids: list[Any], items: list[Item] | None, key: str, facts: Callable[[Item], list[Any]]) -> list[str]:
    if items is None:
        return []
    known = {str(item.get(key)): " ".join(str(fact) for fact in facts(item) if fact) for item in items}
    return [one_line(f"{each} · {known.get(str(each)) or _('not found among those that you may see')}") for each in ids]


async def _meaning(toolbox: Toolbox, name: str, value: Any) -> list[str]:
    """An ID alone does not tell a person what they are about to do."""
    if name in ("requestId", "requestIds"):
        ids = value if isinstance(value, list) else [value]
        items = await _items(toolbox, "listRequests", {"requestIds": ids, "limit": 500})
        return _lines(ids, items, "requestId", _request_to_cancel if name == "requestId" else _request)
    if name == "bookingId":
        return _lines([value], await _items(toolbox, "listBookings", {"bookingId": value}), "bookingId", _booking)
    if name == "employeeIds" and isinstance(value, list) and len(value) <= _MOST_LOOKED_UP:
        return [line for each in value for line in await _meaning(toolbox, "employeeId", each) or [_plain_value(each)]]
    if name in ("employeeId", "organizerId", "managerId"):
        people = await _items(toolbox, "findEmployees", {"query": value}) or []
        wanted = str(value).casefold()
        exact = [each for each in people if wanted in (str(each.get(key)).casefold() for key in ("employeeId", "name"))]
        if len(exact) == 1:
            return [one_line(" ".join(str(exact[0].get(key) or "") for key in ("name", "employeeId", "department")))]
    return []


async def _summarize_call(toolbox: Toolbox, tool: ServerTool, call: RequestedCall) -> str:
    of_portal = tool.server.is_portal
    given = {name: value for name, value in call.arguments.items() if of_portal and value is not None}
    meanings = {name: await _meaning(toolbox, name, value) for name, value in given.items()}
    title = tool.spec.title if of_portal else f"{tool.spec.title} ({tool.server.name})"
    lines = argument_lines(call.arguments, of_portal=of_portal, meanings=meanings)
    return "\n".join([title, *(f"- {line}" for line in lines)])


async def summarize_calls(toolbox: Toolbox, calls: Sequence[tuple[ServerTool, RequestedCall]]) -> str:
    return "\n\n".join(await asyncio.gather(*(_summarize_call(toolbox, tool, call) for tool, call in calls)))
