"""From a message, and the request before it, to a request."""

import re
from dataclasses import dataclass
from datetime import date

from assistant.backends.builtin.parsing import doubts
from assistant.backends.builtin.parsing.context import FILLER, follow_up, in_context
from assistant.backends.builtin.parsing.details import ParsedMessage
from assistant.backends.builtin.parsing.doubts import Doubt
from assistant.backends.builtin.parsing.intents import Choice, choose
from assistant.backends.builtin.parsing.marks import mark
from assistant.backends.builtin.parsing.orders import read_order, tells_of_past_leave
from assistant.backends.builtin.parsing.reading import read_lookup
from assistant.backends.builtin.parsing.text import HAN, has, tidy, without
from assistant.backends.builtin.parsing.vocabulary import BOOKING


@dataclass(frozen=True)
class Understood:
    request: ParsedMessage
    doubt: Doubt | None = None


def _without_refusals(text: str) -> str:
    """Leaves out what is turned down before the order: "别订A301，订B201"."""
    *clauses, last = re.split(r"(?<=[,;])", text)
    return (
        "".join(
            clause
            for clause in clauses
            if not has(r"^\W*我?(?:别|不想|不要(?!了)|不用(?!了)|不是|don't|do not|not)(?!忘|.forget).{3,}", clause)
        )
        + last
    )


def _may_follow_up(text: str, marked: str, choice: Choice, previous: ParsedMessage) -> bool:
    """Whether the message says nothing new by itself."""
    if choice.intent is None:
        return True
    # "年假", in reply to "which kind?"
    if previous.asked and not (choice.mention or doubts.is_question(text) or has("[查看]|show|list", text)):
        return True
    # "改成三点", of what was just proposed
    if choice.intent.name == "move" and choice.doubt in (None, "unchangeable"):
        is_open = not previous.done and previous.intent in ("book", "submit", "move", "rooms", "attendance")
        return is_open and not has(BOOKING, text)
    # "B201呢"
    return choice.intent.name in ("rooms", "people") and not has(rf"{HAN}|[a-z]{{2}}", without(FILLER, marked))


def understand(message: str, today: date, previous: ParsedMessage) -> Understood:
    text = _without_refusals(tidy(message))
    marked = mark(text, today).text
    choice = choose(marked)
    if (
        previous.intent
        and _may_follow_up(text, marked, choice, previous)
        and (request := follow_up(text, today, previous))
    ):
        return Understood(request)
    if not choice.intent:
        return Understood(ParsedMessage(words=text), "refused" if doubts.is_refusal(text) else None)
    if choice.doubt:
        return Understood(ParsedMessage(intent=choice.intent.name), choice.doubt)
    if choice.mention:
        order = in_context(read_order(text, today, choice, previous), text, previous)
        return Understood(order, "told" if tells_of_past_leave(order, choice.mention, today) else None)
    return Understood(in_context(read_lookup(text, today, choice.intent), text, previous))
