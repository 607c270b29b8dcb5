"""One message and its tool results, as a handler sees them.

A handler runs from its start in every round, and stops at the first call with no result.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NoReturn

from django.utils.translation import gettext as _

from assistant.agent.messages import RequestedCall, Step
from assistant.backends.base import Prompt
from assistant.backends.builtin.markdown import escape, sentences
from assistant.backends.builtin.parsing.details import ParsedMessage

Data = dict[str, Any]


class Calling(Exception):
    def __init__(self, call: RequestedCall) -> None:
        self.call = call


class Answer(Exception):
    """Ends the turn early with this Markdown."""


@dataclass
class Exchange:
    prompt: Prompt
    request: ParsedMessage
    steps: Sequence[Step]

    @property
    def today(self) -> date:
        return self.prompt.now.date()

    def call(self, tool: str, **arguments: Any) -> Data:
        """The tool's result. Arguments that are None are left out, and a refusal becomes the answer."""
        given = {
            name: str(value) if isinstance(value, date) else value
            for name, value in arguments.items()
            if value is not None
        }
        step = next(
            (step for step in self.steps if step.call.name == tool and (step.writes or step.call.arguments == given)),
            None,
        )
        if step is None:
            self._require(tool)
            raise Calling(RequestedCall(name=tool, arguments=given))
        if step.is_error or not isinstance(step.data, dict):
            self._refused(step)
        self.request.done = step.writes
        return step.data

    def _require(self, tool: str) -> None:
        if tool in {each.name for each in self.prompt.tools}:
            return
        if self.prompt.asker.read_only:
            raise Answer(_("Your token is read-only, so I can look things up but change nothing."))
        raise Answer(_("The tool for that (%(tool)s) is not available to you just now.") % {"tool": tool})

    def _refused(self, step: Step) -> NoReturn:
        details = step.data if isinstance(step.data, dict) else {}
        if candidates := details.get("candidates"):
            self.request.shown, self.request.asked = candidates, "person" if "employeeId" in candidates[0] else "room"
        raise Answer(
            sentences(escape(step.text)) if step.ran or step.status == "refused" else _("All right, I changed nothing.")
        )

    def ask(self, detail: str, question: str) -> NoReturn:
        self.request.asked = detail
        raise Answer(question)

    def pointed_at(self, key: str) -> Data | None:
        """The item of the last reply that "the second one" means, or its only one."""
        shown, ordinal = [item for item in self.request.shown if key in item], self.request.ordinal
        if ordinal and ordinal <= len(shown):
            return shown[ordinal - 1 if ordinal > 0 else -1]
        return shown[0] if len(shown) == 1 and not ordinal else None

    def show(self, items: list[Data], *keys: str) -> None:
        self.request.shown = [{key: item[key] for key in keys} for item in items]
        self.request.ordinal = None
