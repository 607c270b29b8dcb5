"""Listing, deciding and withdrawing requests."""

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Answer, Data, Exchange
from assistant.backends.builtin.handlers.figures import NOT_LEAVE
from assistant.backends.builtin.handlers.people import one_department, one_person, scope_arguments, scope_text, whom
from assistant.backends.builtin.handlers.periods import one_period
from assistant.backends.builtin.markdown import fill, paragraphs, render, series
from assistant.backends.builtin.parsing.slots import Slots
from assistant.backends.builtin.parsing.times import DateRange

# The most that a tool lists, or decides, at once.
_MOST = 500


def _fits(item: Data, slots: Slots, span: DateRange | None) -> bool:
    if span and not (item["start"][:10] <= str(span.last) and str(span.first) <= (item["end"] or item["start"])[:10]):
        return False
    is_other_than_leave = slots.has("leave") and item["type"] in NOT_LEAVE
    return item["type"] in slots.every("type") if slots.has("type") else not is_other_than_leave


def show(exchange: Exchange) -> str:
    slots, asker, span = exchange.slots, exchange.asker, one_period(exchange)
    # “Has it been approved?” asks after a request whatever its state, and “who approved mine?” is still of mine.
    asks_state = slots.numbers or len(slots.every("status")) > 1 or (slots.has("progress") and slots.has("asking"))
    status = None if asks_state else exchange.one("status")
    for kind in ("those", *["who"] * bool(slots.is_own or slots.numbers)):
        slots.words.pop(kind, None)
    is_unscoped = not (slots.is_own or slots.people or whom(exchange).is_group)
    to_decide = slots.has("inbox") or (asker.has_team and is_unscoped and status == "pending")
    whose = scope_arguments(exchange) | ({"toDecide": True, "everyone": None} if to_decide else {"status": status})
    month = f"{span.first:%Y-%m}" if span and span.first.replace(day=1) == span.last.replace(day=1) else None
    limit = _MOST if span and span.unit != "month" else None
    result = exchange.call(
        "listRequests", **whose, type=exchange.one("type"), month=month, requestIds=slots.numbers or None, limit=limit
    )
    exchange.show(items := [each for each in result["items"] if _fits(each, slots, span)], "requestId")
    state = render("parts/state", {"status": status, "to_decide": to_decide})
    named = [] if to_decide else slots.numbers or [scope_text(exchange)]
    scope = series([*named, state, slots.has("type") and items and items[0]["typeName"], span and span.text])
    return exchange.say_of("listRequests", result, items, scope=scope)


def _described(exchange: Exchange, *, deciding: bool) -> list[Data]:
    """The open requests that the words describe."""
    slots = exchange.slots
    span = slots.dates[0] if slots.dates and slots.has("since", "early") else one_period(exchange)
    search = {"toDecide": True, "department": one_department(exchange)} if deciding else {}
    found = exchange.call("listRequests", employeeId=one_person(exchange), **search, limit=_MOST)
    right = "canDecide" if deciding else "canCancel"
    items = [each for each in found["items"] if each[right] and _fits(each, slots, span)]
    if exchange.amount("days") and deciding:
        items = [each for each in items if each["days"] == exchange.amount("days")]
    if not items:
        exchange.decline(_("I found no such request that is still open."))
    if more := deciding and found["total"] - len(found["items"]):
        exchange.preface = fill(_("After these, %(more)s more will be waiting."), more=more)
    # “Cancel Tuesday's leave” must not take Monday and Wednesday with it.
    is_part = not deciding and not slots.has("since", "early", "after") and items[0]["type"] != "overtime"
    start, end = items[0]["start"][:10], (items[0]["end"] or "9")[:10]
    if span and is_part and not items[1:] and not str(span.first) <= start <= end <= str(span.last):
        question = _("That is part of a longer request. I can withdraw all of it, or all from a day on.")
        choices = [_("Withdraw request %(requestId)s"), _("Withdraw request %(requestId)s from %(date)s")]
        text = render("listRequests", {"question": question, "items": items})
        exchange.decline(text, [each % (items[0] | {"date": span.first}) for each in choices])
    return items


def _which(exchange: Exchange, *, deciding: bool) -> list[str]:
    slots, takes_all = exchange.slots, deciding and exchange.slots.has("all")
    is_described = slots.people or slots.dates or slots.has("type", "department") or takes_all
    if not slots.numbers and (slots.has("ordinal") or not is_described):
        slots.numbers = list(filter(None, [exchange.pointed_at("requestId")]))
    items = [] if slots.numbers else _described(exchange, deciding=deciding)
    slots.numbers = slots.numbers or [each["requestId"] for each in items]
    is_miscounted = exchange.amount("items") not in (None, len(slots.numbers)) and not slots.has("refused")
    if is_miscounted or (slots.numbers[1:] and (not deciding or (items and not takes_all))):
        exchange.ask_which("listRequests", _("Which request do you mean? Give its number."), items, "requestId")
    return slots.numbers


def decide(exchange: Exchange) -> str:
    slots, approve, numbers = exchange.slots, exchange.one("verdict") == "approve", _which(exchange, deciding=True)
    if refused := exchange.one("refused"):
        found = exchange.call("listRequests", requestIds=numbers, limit=_MOST)["items"]
        still_open = {each["requestId"] for each in found if each["canDecide"]}
        rest = [number for number in numbers if number in still_open]
        said = paragraphs(_("None of them was approved.") if approve else _("None of them was rejected."), refused)
        del slots.words["refused"]
        if not 0 < len(rest) < len(numbers):
            raise Answer(said)
        exchange.preface, slots.numbers, slots.amounts = paragraphs(said, _("These can still be decided:")), rest, []
    comment = slots.reason if slots.has("label") or not approve else None
    exchange.propose("decideRequests", requestIds=slots.numbers, approve=approve, comment=comment)


def withdraw(exchange: Exchange) -> str:
    slots = exchange.slots
    if slots.has("early") and not slots.dates:
        exchange.ask("date", _("From which day?"))
    from_date = slots.dates[0].first if slots.dates and slots.has("since", "early", "after") else None
    [number], comment = _which(exchange, deciding=False), slots.text if slots.has("label") else None
    exchange.propose("cancelRequest", requestId=number, fromDate=from_date, comment=comment)
