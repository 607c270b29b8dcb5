"""Stands in a model's place: reads the last message, then calls a tool or answers."""

from collections.abc import AsyncGenerator, Callable

from django.utils.translation import gettext as _

from assistant.agent.messages import Question, Reply, Step
from assistant.backends.base import Output, Prompt
from assistant.backends.builtin import smalltalk
from assistant.backends.builtin.exchange import Answer, Calling, Exchange
from assistant.backends.builtin.handlers import attendance, bookings, notifications, people, requests, rooms
from assistant.backends.builtin.markdown import fill
from assistant.backends.builtin.parsing.details import ParsedMessage
from assistant.backends.builtin.parsing.understanding import understand
from officeportal.core.notation import plain

# Far above any one request. It also bounds the time that the patterns take.
LONGEST_MESSAGE = 500
_HANDLERS: dict[str, Callable[[Exchange], str]] = {
    "attendance": attendance.show,
    "punch": attendance.punch,
    "calendar": attendance.calendar,
    "close": attendance.close,
    "people": people.search,
    "notifications": notifications.show,
    "balance": requests.balance,
    "requests": requests.show,
    "submit": requests.submit,
    "decide": requests.decide,
    "withdraw": requests.withdraw,
    "rooms": rooms.show,
    "usage": rooms.usage,
    "book": bookings.book,
    "bookings": bookings.show,
    "unbook": bookings.cancel,
    "move": bookings.move,
    "cancel": smalltalk.ask_what_to_cancel,
}


def _handle(exchange: Exchange) -> Reply:
    calls = []
    try:
        if exchange.request.impossible:
            exchange.ask(
                "date",
                fill(
                    _("“%(text)s” is not a possible date or time. Which do you mean?"), text=exchange.request.impossible
                ),
            )
        text = _HANDLERS[exchange.request.intent](exchange)
    except Answer as answer:
        text = str(answer)
    except Calling as calling:
        text, calls = "", [calling.call]
    return Reply(text=text, calls=calls, state=exchange.request.model_dump(mode="json", exclude_defaults=True))


def reply_to(prompt: Prompt) -> Reply:
    start, question = [(at, each) for at, each in enumerate(prompt.messages) if isinstance(each, Question)][-1]
    states = [each.state for each in prompt.messages if isinstance(each, Reply) and (each.state or each.calls)]
    request = ParsedMessage.model_validate(states[-1] if states else {})
    steps = [each for each in prompt.messages[start:] if isinstance(each, Step)]
    if steps and request.intent:
        return _handle(Exchange(prompt, request, steps))
    # One character, such as ㏢, may be read as several.
    if max(len(question.text), len(plain(question.text))) > LONGEST_MESSAGE:
        return Reply(text=smalltalk.too_long(LONGEST_MESSAGE), state={"done": True})
    # Each follow-up adds its words to the request's.
    if len(request.words) + len(request.change.words if request.change else "") > 2 * LONGEST_MESSAGE:
        request = ParsedMessage()
    understood = understand(question.text, prompt.now.date(), request)
    if understood.doubt or not understood.request.intent:
        # A write that was left open is dropped, so that nothing said later can complete it by accident.
        kept = {"shown": request.shown, "done": True}
        return Reply(text=smalltalk.answer(understood, prompt.asker), state=kept)
    return _handle(Exchange(prompt, understood.request, []))


class Interpreter:
    name = "built-in"

    async def respond(self, prompt: Prompt) -> AsyncGenerator[Output, None]:
        yield reply_to(prompt)
