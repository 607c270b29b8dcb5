"""Which calls wait for the person, and the summary that they confirm.

The summary is the tool's own preview or, for a tool with none, the real arguments. No model has a word in it.
"""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from assistant.agent.messages import RequestedCall, Step
from assistant.mcp_client import config
from assistant.mcp_client.toolbox import ServerTool
from officeportal.core.text import compact_json, labelled, one_line


def runs_at_once(tool: ServerTool, call: RequestedCall) -> bool:
    """As far as can be told without a preview."""
    if tool.spec.read_only or config.selects(tool.server.auto_approve, tool.spec.name):
        return True
    names = tool.meta.confirm_only_with
    return tool.server.acts_as_person and bool(names) and all(call.arguments.get(name) is None for name in names)


def _plain_value(value: Any) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return one_line(value if isinstance(value, str) and value.strip() else compact_json(value))


def argument_lines(arguments: dict[str, Any], *, of_portal: bool) -> list[str]:
    # The portal takes null for “left out”.
    given = {name: value for name, value in arguments.items() if value is not None or not of_portal}
    return [labelled(one_line(name), _plain_value(value)) for name, value in given.items()]


def summarize_step(step: Step) -> str:
    """On one line."""
    if step.call.summary:
        title, *lines = (line.removeprefix("- ") for line in step.call.summary.split("\n"))
    else:
        title, lines = step.title, argument_lines(step.call.arguments, of_portal=step.from_portal)
    return f"{title} ({'; '.join(lines)})" if lines else title


def _summarize_arguments(tool: ServerTool, call: RequestedCall) -> str:
    of_portal = tool.server.is_portal
    title = tool.spec.title if of_portal else f"{tool.spec.title} ({tool.server.name})"
    return "\n".join([title, *(f"- {line}" for line in argument_lines(call.arguments, of_portal=of_portal))])


def summarize_calls(calls: Sequence[tuple[ServerTool, RequestedCall]]) -> str:
    return "\n\n".join(call.summary or _summarize_arguments(tool, call) for tool, call in calls)


def answer_to_no(calls: Sequence[RequestedCall]) -> str:
    """It never says “cancelled”, which may be the very thing that was declined."""
    answers = [call.choices.declined for call in calls if call.choices]
    return "\n\n".join(dict.fromkeys(answers)) if len(answers) == len(calls) else _("All right. Nothing was changed.")


def has_changed(confirmed: RequestedCall, done: RequestedCall) -> bool:
    """Whether a call did something else than its preview said. Other buttons mean another language."""
    comparable = confirmed.summary and done.summary and confirmed.choices == done.choices
    return bool(comparable) and confirmed.summary != done.summary
