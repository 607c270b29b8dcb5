"""Words what came of a change, from its result alone."""

from collections.abc import Sequence

from django.template import TemplateDoesNotExist
from django.utils.translation import gettext as _

from assistant.agent.messages import Step
from assistant.backends.builtin.exchange import Answer, Exchange
from assistant.backends.builtin.handlers import requests
from assistant.backends.builtin.markdown import escape, paragraphs


def _text(exchange: Exchange, step: Step) -> str:
    if step.is_error:
        return escape(step.sentence) if step.ran else _("All right, I changed nothing.")
    for key in {"bookingId", "requestId"} & dict(step.data or {}).keys():
        exchange.show([step.data], key)
    if step.call.name == "declineBooking" and step.data["declined"]:
        # “Undo” then takes that back, and cancels nothing.
        exchange.context.shown = {"declined": [step.data["bookingId"]]}
    if dict(step.data or {}).get("occurrences", [])[1:]:
        # An undo, or one more invitee, is for as many meetings as this was.
        exchange.context.shown["scope"] = [step.call.arguments.get("scope", "series")]
    try:
        return exchange.say(step.call.name, step.data or {})
    except TemplateDoesNotExist:
        # A model that was set when this was proposed may have called another app's tool.
        return escape(step.text)


def describe(exchange: Exchange, writes: Sequence[Step]) -> str:
    last = writes[-1]
    if last.status == "error" and exchange.context.frame == "decide" and len(exchange.slots.numbers) > 1:
        exchange.slots.words["refused"] = [escape(last.sentence)]
        return requests.decide(exchange)
    # A refusal that led to another proposal has been told.
    steps = [each for each in writes if not each.is_error or each is last or each.call.name == "setRota"]
    text = paragraphs(*(_text(exchange, step) for step in steps))
    # A refused change stays open, so that “那换B201吧” can amend it.
    if last.is_error:
        raise Answer(text)
    exchange.context.phase = "done"
    return text
