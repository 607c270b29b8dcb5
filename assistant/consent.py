"""Which calls wait for the person, and which messages mean yes."""

import re

from assistant.connections import config
from assistant.connections.toolbox import Tool
from assistant.messages import ToolCall
from assistant.model import Asker
from officeportal.company.notation import plain

_YES = re.compile(
    r"(?:确认|确定|同意|是的?|好的?|可以|没问题|yes|y|ok|okay|sure|confirm|confirmed|go ahead)"
    r"(?:[ ,、]*(?:确认|确定|吧|谢谢|please|confirm|go ahead|thanks))*[ .。!~]*"
)


def is_yes(message: str) -> bool:
    """Only a plain one. “Yes, but at three” and “确认吗？” are not."""
    return _YES.fullmatch(plain(message).lower().strip("\"'“”「」")) is not None


def _is_own_clock_in(tool: Tool, call: ToolCall, asker: Asker) -> bool:
    if not (tool.server.acts_as_person and tool.spec.name == "clockIn"):
        return False
    person = call.arguments.get("employeeId")
    return person is None or plain(str(person)).casefold() in (asker.employee_id.casefold(), asker.name.casefold())


def runs_at_once(tool: Tool, call: ToolCall, asker: Asker) -> bool:
    return (
        tool.spec.read_only
        or config.selects(tool.server.auto_approve, tool.spec.name)
        or _is_own_clock_in(tool, call, asker)
    )
