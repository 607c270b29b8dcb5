"""Replies that need no tool: examples of what is understood, and why nothing was done."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant.backends.base import Asker
from assistant.backends.builtin.exchange import Exchange
from assistant.backends.builtin.markdown import Markdown, listing, paragraphs
from assistant.backends.builtin.parsing.text import has
from assistant.backends.builtin.parsing.understanding import Understood

EXAMPLES = {
    "attendance": gettext_lazy("Show my attendance for last month"),
    "punch": gettext_lazy("Clock me in"),
    "balance": gettext_lazy("How much annual leave do I have left?"),
    "submit": gettext_lazy("Request annual leave for next Friday"),
    "rooms": gettext_lazy("Which rooms are free tomorrow from 2 to 3 pm?"),
    "book": gettext_lazy("Book a room tomorrow from 2 to 3 pm"),
    "cancel": gettext_lazy("Cancel my 3 pm meeting tomorrow"),
    "move": gettext_lazy("Move my meeting tomorrow to 4 pm"),
    "requests": gettext_lazy("What is waiting for my approval?"),
    "decide": gettext_lazy("Approve request 15"),
    "team": gettext_lazy("Who was late yesterday?"),
    "report": gettext_lazy("Export everyone's attendance for last month"),
    "close": gettext_lazy("Close last month"),
}


def _examples(heading: str, asker: Asker) -> str:
    names = ["attendance", "punch", "balance", "submit", "rooms", "cancel"] if asker.employee_id else ["rooms", "book"]
    names += ["requests", "team"] * (asker.is_manager or asker.is_hr) + ["report"] * asker.is_hr
    nature = _("I am the built-in interpreter, not a language model. I understand plain requests such as:")
    return listing(paragraphs(heading, nature), [Markdown(EXAMPLES[name]) for name in names])


def answer(understood: Understood, asker: Asker) -> str:
    request = understood.request
    if understood.doubt == "several":
        return _("I make one change at a time, so I have made none. Please send them one by one.")
    if understood.doubt == "unchangeable":
        return _("A request cannot be changed. Withdraw it, then send a new one.")
    if understood.doubt == "refused" or has(r"^(?:no|nope|否|不|不了|取消)\W*$", request.words):
        return _("All right, I changed nothing.")
    if understood.doubt:
        return _(
            "That did not read as an instruction, so I changed nothing. I am not a language model, and cannot explain "
            "rules. To have it done, say for example: “%(example)s”."
        ) % {"example": EXAMPLES[request.intent]}
    if has(r"^\W*(?:好的?|ok(?:ay)?|great)?\W*(?:谢|多谢|感谢|辛苦|thank|thx|cheers).{0,8}$", request.words):
        return _("You are welcome.")
    if has(r"^(?:确[认定]|好的?|是的?|嗯+|收到|yes|ok(?:ay)?|confirm)\W*$", request.words):
        return _("Nothing is waiting for your confirmation. What else can I do for you?")
    if has(
        r"^(?:[你您早]好|嗨|哈[喽啰]|在吗|早|hi|hello|hey|good \w+|morning).{0,3}$|帮助|你是|[能会][做干][什啥]|功能"
        r"|\bhelp\W*$|are you|can you do",
        request.words,
    ):
        return _examples(_("Hello!"), asker)
    return _examples(_("Sorry, I did not understand that."), asker)


def too_long(limit: int) -> str:
    return _(
        "I am the built-in interpreter, not a language model, and read one request of up to %(limit)d characters at a "
        "time. Please send a shorter one."
    ) % {"limit": limit}


def ask_what_to_cancel(exchange: Exchange) -> str:
    if not (exchange.request.numbers or exchange.request.spans):
        exchange.ask("noun", _("I changed nothing. To cancel a booking or a request, tell me which."))
    exchange.ask("noun", _("Is that a room booking or a request?"))
