"""Stands in a model's place: reads the last message, then calls a tool or answers."""

from collections.abc import AsyncGenerator, Sequence
from functools import partial
from itertools import takewhile
from pkgutil import resolve_name

from django.utils.translation import gettext as _

from assistant.agent.messages import Question, Reply, Step
from assistant.backends.base import Output, Prompt
from assistant.backends.builtin.exchange import Answer, Calling, Exchange
from assistant.backends.builtin.handlers import declining, outcomes
from assistant.backends.builtin.markdown import fill, paragraphs, render
from assistant.backends.builtin.parsing.frames import frames
from assistant.backends.builtin.parsing.understanding import LastFrame, NotUnderstood, understand
from officeportal.company import glossary
from officeportal.core.notation import plain
from officeportal.core.threads import run_read

# Far above any one request.
LONGEST_MESSAGE = 500


def _text(exchange: Exchange) -> str:
    slots, frame = exchange.slots, frames().get(exchange.context.frame)
    if frame is None or (exchange.steps and exchange.steps[-1].writes):
        return outcomes.describe(exchange, list(takewhile(lambda step: step.writes, reversed(exchange.steps)))[::-1])
    if impossible := slots.impossible or (slots.new and slots.new.impossible):
        exchange.context.asked = "date"
        raise Answer(fill(_("“%(text)s” is not a possible date or time. Which do you mean?"), text=impossible))
    text = resolve_name(f"assistant.backends.builtin.handlers.{frame.handler}")(exchange)
    exchange.context.phase = "done"
    return paragraphs(text, slots.aside and fill(_("I left “%(words)s” out of this."), words=slots.aside))


def _reply(context: LastFrame, **parts: object) -> Reply:
    return Reply(**parts, state={"context": context.model_dump(mode="json", exclude_defaults=True)})


def _steps(prompt: Prompt) -> list[Step]:
    """Since the last message."""
    since = takewhile(lambda each: not isinstance(each, Question), reversed(prompt.messages))
    return [each for each in since if isinstance(each, Step)][::-1]


def reply_to(prompt: Prompt, terms: Sequence[glossary.Term] = ()) -> Reply:
    # The loop's own answer to a no has no state, so a declined proposal is over.
    states = [each.state for each in prompt.messages if isinstance(each, Reply)]
    context, steps = LastFrame.model_validate(states[-1].get("context", {}) if states else {}), _steps(prompt)
    if not (steps and (context.frame or steps[-1].writes)):
        message = next(each.text for each in reversed(prompt.messages) if isinstance(each, Question))
        # One character, such as ㏢, may be read as several.
        if max(len(message), len(plain(message))) > LONGEST_MESSAGE:
            return _reply(LastFrame(), text=render("refusal", {"cause": "long", "limit": LONGEST_MESSAGE}))
        understood = understand(message, prompt.now.date(), context, terms)
        if isinstance(understood, NotUnderstood):
            text, suggestions = declining.answer(understood, prompt.asker)
            return _reply(context.after(understood), text=text, suggestions=suggestions)
        context = understood
        paths = {term.department for term in terms if term.department}
        roots = {path.partition("/")[0] for path in paths}
        if "department" in context.slots.every("by") and len(roots) > 1 and roots != paths:
            context.slots.words["roots"] = sorted(roots)
    exchange = Exchange(prompt, context, steps)
    try:
        return _reply(context, text=_text(exchange))
    except Answer as answer:
        return _reply(context, text=str(answer), suggestions=answer.suggestions)
    except Calling as calling:
        return _reply(context, text=exchange.preface, calls=calling.calls)


class Interpreter:
    name = "built-in"

    async def respond(self, prompt: Prompt) -> AsyncGenerator[Output, None]:
        # Only a new message needs the company's names.
        terms = [] if _steps(prompt) else await run_read(partial(glossary.terms, with_leavers=prompt.asker.is_hr))
        yield reply_to(prompt, terms)
