"""One message and its tool results. A handler runs from its start in every round, to the first call with no result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NoReturn

from django.utils.translation import gettext as _

from assistant.agent.messages import RequestedCall, Step
from assistant.backends.base import Prompt
from assistant.backends.builtin.markdown import LONGEST_LIST, escape, render
from assistant.backends.builtin.parsing.slots import Slots
from assistant.backends.builtin.parsing.understanding import LastFrame

Data = dict[str, Any]


class Calling(Exception):
    def __init__(self, *calls: RequestedCall) -> None:
        self.calls = list(calls)


class Answer(Exception):
    """Ends the turn early with this Markdown."""

    def __init__(self, text: str, suggestions: Iterable[str] = ()) -> None:
        super().__init__(text)
        self.suggestions = list(suggestions)


@dataclass
class Exchange:
    prompt: Prompt
    context: LastFrame
    steps: Sequence[Step]
    # Said before the call that this round makes.
    preface: str = ""

    def __post_init__(self) -> None:
        self.today, self.slots, self.asker = self.prompt.now.date(), self.context.slots, self.prompt.asker
        self.minute = self.prompt.now.hour * 60 + self.prompt.now.minute

    def prepared(self, tool: str, **arguments: Any) -> RequestedCall:
        """Arguments that are None are left out."""
        if tool not in {each.name for each in self.prompt.tools}:
            if self.asker.read_only:
                raise Answer(_("Your token is read-only, so I can look things up but change nothing."))
            raise Answer(_("You cannot do that here: it is not open to your role, or is switched off. Ask HR."))
        given = {name: str(each) if isinstance(each, date) else each for name, each in arguments.items()}
        return RequestedCall(name=tool, arguments={name: each for name, each in given.items() if each is not None})

    def call(self, tool: str, **arguments: Any) -> Data:
        """A read's result. A refusal becomes the answer."""
        call = self.prepared(tool, **arguments)
        if (step := next((step for step in reversed(self.steps) if step.call.key == call.key), None)) is None:
            call.is_lookup = self.context.is_open_change and tool not in ("findAvailableRooms", "checkAttendance")
            raise Calling(call)
        if step.is_error or not isinstance(step.data, dict):
            raise Answer(escape(step.sentence))
        return step.data

    def propose(self, tool: str, **arguments: Any) -> NoReturn:
        """A write is a handler's last act: `outcomes` words what comes of it."""
        raise Calling(self.prepared(tool, **arguments))

    def say(self, name: str, result: Data, *, is_whole: bool = True, **more: Any) -> str:
        """The card shows the whole result, so only a part of one is listed beside it."""
        return render(name, result | more, beside_card=self.prompt.shows_cards and is_whole)

    def say_of(self, name: str, result: Data, items: list[Data], **more: Any) -> str:
        """Of these among the result's items."""
        part = {} if len(items) == len(result["items"]) else {"items": items, "total": len(items)}
        return self.say(name, result | part, is_whole=not part, **more)

    def ask_which(self, name: str, question: str, items: list[Data], key: str) -> NoReturn:
        self.show(items[:LONGEST_LIST], key)
        self.ask("which", render(name, {"question": question, "items": items}))

    def ask(self, detail: str, question: str, suggestions: Iterable[str] = ()) -> NoReturn:
        """What the message said of that detail is forgotten, so that the reply stands alone."""
        self.context.asked = detail
        self.slots.forget(detail)
        raise Answer(question, suggestions)

    def decline(self, text: str = "", suggestions: Iterable[str] = ()) -> NoReturn:
        self.context.frame, self.context.phase = "", "dropped"
        mixed = _("I understood the words, but cannot do them together. Please ask for one thing at a time.")
        raise Answer(text or mixed, suggestions)

    def one(self, kind: str, slots: Slots | None = None) -> str | None:
        """The one value of a kind, if it has any."""
        values = (slots or self.slots).every(kind)
        return self.decline() if len(values) > 1 else next(iter(values), None)

    def amount(self, unit: str, slots: Slots | None = None) -> float | None:
        values = {each.value for each in (slots or self.slots).amounts if each.unit == unit}
        return self.decline() if len(values) > 1 else next(iter(values), None)

    def head_count(self, slots: Slots | None = None) -> int | None:
        return int(self.amount("heads", slots) or 0) or None

    def pointed_at(self, key: str) -> str | None:
        """The ID in the last reply that "the second one" means, or its only one."""
        shown, ordinal = self.context.shown.get(key, []), int(self.one("ordinal") or 0)
        if ordinal and ordinal <= len(shown):
            return shown[ordinal - 1 if ordinal > 0 else -1]
        return shown[0] if len(shown) == 1 and not ordinal else None

    def show(self, items: Sequence[Data], key: str) -> None:
        self.context.shown = {key: [item[key] for item in items]}
        self.slots.words.pop("ordinal", None)
