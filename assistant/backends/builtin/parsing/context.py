"""What a message leaves to the one before it."""

import re
from datetime import date

from assistant.backends.builtin.parsing import doubts
from assistant.backends.builtin.parsing.details import ParsedMessage, without_details
from assistant.backends.builtin.parsing.intents import BY_NAME
from assistant.backends.builtin.parsing.names import SOMEONE_ELSE, Name
from assistant.backends.builtin.parsing.orders import cancelled_thing
from assistant.backends.builtin.parsing.reading import details_of
from assistant.backends.builtin.parsing.text import HAN, either, english, find, has, without
from assistant.backends.builtin.parsing.vocabulary import ROOM

_CARRIES_ON = r"^那|呢\W*$|^(?:再|还有|and\b|(?:what|how) about|same )"
# What a reply may hold beside the detail that it gives.
FILLER = either(
    r"[ⒹⓈⓉⓁⓇⓅⓃⓆ\d]|[那就吧的了呢啊呀哈嗯好行是在从到至和要用请改换成订选间个号我看查]",
    r"[上下中]午|[早晚]上|开始|结束|为止|时间|会议室|谢谢|全天|还有|左右",
    english("and|what|how|about|for|from|to|until|till|at|on|in|the|one|it|is|me|mine|room|leave"),
    english("ok|okay|then|please|make|instead|same|thanks|let's|say|try|just"),
)


def _merged(previous: ParsedMessage, added: ParsedMessage) -> ParsedMessage:
    given = added.given() | {"words": f"{previous.words};{added.words}", "intent": previous.intent, "asked": None}
    if previous.asked == "end" and len(added.clocks) == 1:
        given["clocks"] = [*previous.clocks[:1], *added.clocks]
    elif previous.asked == "until":
        given["until"], given["spans"] = (added.spans[0] if added.spans else None), previous.spans
    elif len(added.clocks) == 1 and len(previous.clocks) == 2 and not added.minutes:
        given["minutes"] = (previous.clocks[1].minutes - previous.clocks[0].minutes) % 720
    elif len(added.clocks) == 2:
        given["minutes"] = added.minutes
    elif added.minutes and not added.clocks:
        given["clocks"] = previous.clocks[:1]
    if added.names or added.own or added.everyone:
        given |= {"names": added.names, "own": added.own, "everyone": added.everyone}
    if previous.intent in ("book", "submit") and previous.asked != "person":
        given["names"] = previous.names
    return previous.model_copy(update={"impossible": None} | given)


def follow_up(text: str, today: date, previous: ParsedMessage) -> ParsedMessage | None:
    """A message that only adds a detail to the request before it, or changes one."""
    intent = BY_NAME.get(previous.intent) or BY_NAME["cancel"]
    if intent.name == "notifications":
        return None
    added, marked = details_of(text, today, intent)
    if intent.writes and (
        previous.done
        or has("不行|不可以|不方便|没空|no good", text)
        or doubts.is_refusal(text)
        or doubts.is_supposed(text)
    ):
        return None
    if intent.writes and doubts.is_question(without(r"呢?\??$|^(?:what|how) about", text)):
        return None
    if (
        previous.asked in ("which", "person", "room")
        and (bare := find(r"^\D{0,6}?(\d+(?:(?:[ ,&和]|and)+\d+)*)号?(?:吧|\W)*$", text))
        and not added.ordinal
        and not marked.people + marked.rooms
    ):
        added, numbers = ParsedMessage(words=text), re.findall(r"\d+", bare[1])
        added.numbers, added.names = (numbers, []) if previous.asked != "person" else ([], [Name(text=numbers[0])])
    rest = without(FILLER, without_details(added.words))
    for name in added.names:
        rest = (
            rest.replace(name.text, "")
            if name.certainty != "maybe" or previous.asked or has(_CARRIES_ON, text)
            else rest
        )
    says_more = len(re.findall(rf"{HAN}|[a-zA-Z]+", rest)) > (8 if previous.asked else 4)
    is_named = previous.asked or has(_CARRIES_ON, text) or any(name.certainty == "whole" for name in added.names)
    says_something = (
        added.given().keys() - {"words", "intent", "names"}
        or (added.names and is_named)
        or previous.asked in ("which", "noun")
    )
    if says_more or not says_something or (previous.intent == "punch" and not (previous.asked and added.names)):
        return None
    if added.clocks and not intent.writes and previous.intent not in ("rooms", "bookings"):
        return None
    if previous.intent == "cancel":
        previous = previous.model_copy(update={"intent": cancelled_thing(added.words) or "cancel"})
    if previous.intent == "move" and previous.asked != "which":
        return previous.model_copy(
            update={
                "change": _merged(previous.change or ParsedMessage(), added),
                "asked": None,
                "impossible": added.impossible,
            }
        )
    if not intent.writes and previous.intent != "rooms" and marked.rooms:
        added.names = [Name(text=code) for code in marked.rooms] if previous.intent != "bookings" else []
    return _merged(previous, added)


def in_context(request: ParsedMessage, text: str, previous: ParsedMessage) -> ParsedMessage:
    """Fills what "it", "他" and "那…呢" leave to the request before."""
    request.shown = previous.shown
    is_read = not BY_NAME.get(request.intent, BY_NAME["cancel"]).writes
    if is_read and has(SOMEONE_ELSE, text) and all(name.certainty == "maybe" for name in request.names):
        # With nobody named before, "he" gets a question, and not the asker's own figures.
        request.names = previous.names or ([] if request.own or request.everyone else [Name(text="", certainty="part")])
    if request.intent == "cancel" and previous.shown:
        request.intent = "withdraw" if "requestId" in previous.shown[0] else "unbook"
    if request.intent in ("book", "rooms") and previous.intent in ("book", "rooms") and not previous.done:
        is_new = request.intent == "rooms" and not (previous.asked or has(_CARRIES_ON, text))
        for detail in () if is_new else ("rooms", "spans", "clocks", "minutes", "attendees"):
            if not getattr(request, detail) and not (detail == "rooms" and has(ROOM, request.words)):
                setattr(request, detail, getattr(previous, detail))
    elif is_read and not (request.names or request.own or request.everyone) and has(_CARRIES_ON, text):
        request.names, request.everyone = previous.names, previous.everyone
    is_same_subject = request.names in ([], previous.names) and not (request.own or request.everyone)
    asks_on = request.intent == previous.intent and has(rf"{_CARRIES_ON}|^(?:具体|他|她)?是?哪|^which", text)
    if is_read and request.intent != "rooms" and is_same_subject and asks_on:
        request.spans, request.names = request.spans or previous.spans, previous.names
        request.day_status = request.day_status or previous.day_status
    return request
