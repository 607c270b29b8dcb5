"""What the person is asked to confirm. It is made from the real arguments, and no model has a word in it."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from django.utils.translation import gettext as _

from assistant import wording
from assistant.connections.config import PORTAL
from assistant.connections.toolbox import Tool, Toolbox
from assistant.messages import ToolCall
from assistant.text import one_line

Item = dict[str, Any]


async def _items(toolbox: Toolbox, name: str, arguments: Item) -> list[Item] | None:
    """None if the look-up cannot be made."""
    call = ToolCall(name=name, arguments=arguments, target=(PORTAL, name))
    if (tool := toolbox.find(call)) is None or not tool.spec.read_only:
        return None
    step, _fault = await toolbox.call(tool, call)
    return None if step.is_error or not isinstance(step.data, dict) else step.data.get("items")


def _request(item: Item) -> list[Any]:
    period = " – ".join(dict.fromkeys(filter(None, (item.get("start"), item.get("end")))))
    words = [wording.portal_value(name, item[name]) for name in ("type", "half") if item.get(name)]
    return [item.get("name"), item.get("employeeId"), *words, period]


def _booking(item: Item) -> list[Any]:
    when = f"{wording.portal_value('date', item.get('date'))} {item.get('startTime')}–{item.get('endTime')}"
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
        return _lines(ids, items, "requestId", _request)
    if name == "bookingId":
        return _lines([value], await _items(toolbox, "listBookings", {"bookingId": value}), "bookingId", _booking)
    if name in ("employeeId", "organizerId"):
        people = await _items(toolbox, "findEmployees", {"query": value}) or []
        wanted = str(value).casefold()
        exact = [each for each in people if wanted in (str(each.get(key)).casefold() for key in ("employeeId", "name"))]
        if len(exact) == 1:
            return [one_line(" ".join(str(exact[0].get(key) or "") for key in ("name", "employeeId", "department")))]
    return []


async def _of_call(toolbox: Toolbox, tool: Tool, call: ToolCall) -> str:
    of_portal = tool.server.is_portal
    given = {name: value for name, value in call.arguments.items() if of_portal and value is not None}
    meanings = {name: await _meaning(toolbox, name, value) for name, value in given.items()}
    title = tool.spec.title if of_portal else f"{tool.spec.title} ({tool.server.name})"
    lines = wording.argument_lines(call.arguments, of_portal=of_portal, meanings=meanings)
    return "\n".join([title, *(f"- {line}" for line in lines)])


async def of_calls(toolbox: Toolbox, calls: Sequence[tuple[Tool, ToolCall]]) -> str:
    return "\n\n".join(await asyncio.gather(*(_of_call(toolbox, tool, call) for tool, call in calls)))
