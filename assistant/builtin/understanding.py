"""From a message, and the request before it, to a request."""

import re
from dataclasses import dataclass, replace
from datetime import date

from assistant.builtin import doubts
from assistant.builtin.details import Request, read_details, without_details
from assistant.builtin.doubts import Doubt, Mention
from assistant.builtin.intents import BY_NAME, Choice, Intent, choose, has_stray_object
from assistant.builtin.marks import Marked, mark
from assistant.builtin.names import SOMEONE_ELSE, SOMEONE_UNNAMED, Name, names_in
from assistant.builtin.text import HAN, either, english, find, has, pattern, tidy, without
from assistant.builtin.vocabulary import BOOKING, REJECT, REQUEST, ROOM

_CARRIES_ON = r"^那|呢\W*$|^(?:再|还有|and\b|(?:what|how) about|same )"
_ON_BEHALF = either(
    rf"[帮给替为代](?![我忙]|自己|一?下)({HAN}{{1,6}}|[ⓅⓇ]| ?[a-z]+(?: [a-z]+)?|\d+)",
    r"\b(?:for|on behalf of) (?!me\b|my|us\b)([^,;]+)",
    r"^(?:clock|punch|mark|put) (?!me\b|in\b|out\b)(.+?) (?:in|out|as|down|off)\b",
)
_FOR_SOMEONE_UNNAMED = (
    rf"(?:[帮给替为代](?:我们?的?|一[个位])?|\b(?:for|of) (?:my |a |our |the )?)(?:{SOMEONE_UNNAMED})"
)
# In 帮我表弟打卡, 我 only starts the name of someone else.
_FOR_MY_SOMEONE = r"[帮给替为代]我(?![先再也就把快去来Ⓓ的 ]|现在|马上|赶紧|直接|顺便|[上下]班|$)"
_BARE_NUMBERS = r"(?<![\w.])(\d{1,9})(?![\w.])"
# "All but 15" and "15 to 18" name numbers, but not the ones that are meant.
_NOT_A_LIST = either(
    r"(?<![删解])除|[以之]外|其[他余它]|剩下|[\dⓃ]号? ?(?:[-~到至]|to|through) ?\d",
    english("except|but(?= request| booking| ?[\\dⓃ])|other than|apart from|the (?:rest|others)(?! of)"),
)
_TARGET = r"[改换挪移调推延拖迟后前长短](?:整|动|一下|个)?[到成为至]|(?<!\d) to (?=.)|(?<=[\d#]\d) to |(?<= \d) to "
# What a reply may hold beside the detail that it gives.
_FILLER = either(
    r"[ⒹⓈⓉⓁⓇⓅⓃⓆ\d]|[那就吧的了呢啊呀哈嗯好行是在从到至和要用请改换成订选间个号我看查]",
    r"[上下中]午|[早晚]上|开始|结束|为止|时间|会议室|谢谢|全天|还有|左右",
    english("and|what|how|about|for|from|to|until|till|at|on|in|the|one|it|is|me|mine|room|leave"),
    english("ok|okay|then|please|make|instead|same|thanks|let's|say|try|just"),
)


@dataclass(frozen=True)
class Understood:
    request: Request
    doubt: Doubt | None = None


def _details(text: str, today: date, intent: Intent) -> tuple[Request, Marked]:
    # "补请周一的病假" looks back, though most leave lies ahead.
    is_late = intent.name == "submit" and has(
        r"补(?!休)|忘|漏|\b(?:forg[oe]t|missed|was|worked|correct\w*|retro\w*)\b", text
    )
    marked = mark(text, today, BY_NAME["attendance"].lean if is_late else intent.lean)
    request = read_details(text, marked)
    request.intent = intent.name
    return request, marked


def _numbers(mention: Mention, marked: Marked) -> list[str]:
    """Those in the verb's own clause or, with none there, those labelled as numbers elsewhere."""
    skipped = mention.earlier.count("Ⓝ")
    labelled = [each for group in marked.numbers[skipped : skipped + mention.clause.count("Ⓝ")] for each in group]
    listed = find(r"^(?:, ?(?:and )?\d+)+(?= ?(?:and \d+)?\W*$)(?: and \d+)?", mention.later)
    clause = without_details(mention.clause + (listed[0] if listed else ""))
    bare = pattern(_BARE_NUMBERS).findall(without(r"\d+ ?[条个间份]", clause))
    return list(dict.fromkeys(labelled + bare or (marked.numbers[0] if len(marked.numbers) == 1 else [])))


def _beneficiary(mention: Mention, request: Request, previous: Request) -> list[Name]:
    """Whom a write is for, if not for the speaker."""
    named = find(_ON_BEHALF, mention.clause.strip()) or find(_ON_BEHALF, mention.verb)
    words = "".join(filter(None, named.groups())) if named else mention.before
    people = [name for name in request.names if name.kind != "department"]
    if has(SOMEONE_ELSE, words):
        return people or previous.names or [Name(text="", certainty="part")]
    is_for_unnamed = has(_FOR_SOMEONE_UNNAMED, mention.clause) and request.intent != "book"
    if is_for_unnamed or (request.intent == "punch" and has(_FOR_MY_SOMEONE, mention.before)):
        return [name for name in people if name.certainty == "whole"] or [Name(text="", certainty="part")]
    if has("Ⓡ", words) and request.intent != "book":
        return [Name(text=code) for code in request.rooms]
    if named and request.intent == "punch" and has(r"^\d+$", words):
        return [Name(text=words)]
    found = [name for name in people if name.text in words or (has("Ⓟ", words) and name.text.isascii())]
    if request.intent == "punch" and not found:
        # Whoever "帮同事打卡" is for, it is not the speaker.
        if named and not has(r"^(?:[Ⓓ ]|the day|work|now)+$", words):
            return names_in(words, []) or [Name(text="", certainty="part")]
        return (
            [] if has(r"我|\b(?:me|i|my)\b", mention.whole) else [name for name in people if name.certainty == "whole"]
        )
    return found if named else [name for name in found if name.certainty == "whole"]


def _split_move(text: str, today: date) -> Request:
    """What stands before "改到" or "to" says which booking, and what follows is the change."""
    noun = find(r"\b(?:booking|reservation|meeting|it|one)\b", text)
    splits = list(pattern(_TARGET).finditer(text))
    split = next((each for each in splits if not noun or each.start() >= noun.end()), splits[-1] if splits else None)
    split = split or find(BY_NAME["move"].words, text) if not text.isascii() else split
    which, change = (text[: split.start()], text[split.end() :]) if split else (text, "")
    request, marked = _details(which, today, BY_NAME["move"])
    whole, _marked = _details(text, today, BY_NAME["move"])
    request.change = read_details(change, mark(change, today))
    request.numbers = whole.numbers or pattern(_BARE_NUMBERS).findall(without_details(marked.text))
    if not split and request.numbers:
        request.change = whole
    request.change.minutes, request.change.days, request.change.note = whole.minutes, whole.days, whole.note
    request.change.words, request.scope, request.impossible = f"{whole.words}|{change}", whole.scope, whole.impossible
    return request


def _order(text: str, today: date, choice: Choice, previous: Request) -> Request:
    assert choice.intent
    assert choice.mention
    name, mention = choice.intent.name, choice.mention
    request, marked = _details(text, today, choice.intent)
    if name == "move":
        request = _split_move(text, today)
        # What follows 改到 or "to" is the change, which may be any room's name.
        which = replace(mention, after=re.split(r"\bto\b", mention.after)[0] if mention.verb.isascii() else "")
        request.must_choose = has_stray_object(which)
        return request
    if name in ("cancel", "decide"):
        request.must_choose = has(_NOT_A_LIST, mention.whole) or (has_stray_object(mention) and not marked.numbers)
        request.numbers = [] if request.must_choose else _numbers(mention, marked)
        request.approve = not has(REJECT, mention.verb) if name == "decide" else None
    if name == "cancel":
        nouns = (_noun(part) for part in (mention.clause, mention.whole))
        request.intent = next(filter(None, nouns), "cancel")
    if name in ("punch", "submit", "book"):
        request.names = _beneficiary(mention, request, previous)
    return request


def _noun(text: str) -> str | None:
    if has(r"预[订定约]|Ⓡ|会议室|\b(?:booking|reservation|room)", text):
        return "unbook"
    return "withdraw" if has(REQUEST, text) else "unbook" if has(f"{BOOKING}|{ROOM}", text) else None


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


def _merged(previous: Request, added: Request) -> Request:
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


def _follow_up(text: str, today: date, previous: Request) -> Request | None:
    """A message that only adds a detail to the request before it, or changes one."""
    intent = BY_NAME.get(previous.intent) or BY_NAME["cancel"]
    added, marked = _details(text, today, intent)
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
        and (bare := find(r"^\D{0,6}?(\d+(?:(?:[ ,&和]|and)+\d+)*)号?[吧\W]*$", text))
        and not added.ordinal
        and not marked.people + marked.rooms
    ):
        added, numbers = Request(words=text), re.findall(r"\d+", bare[1])
        added.numbers, added.names = (numbers, []) if previous.asked != "person" else ([], [Name(text=numbers[0])])
    rest = without(_FILLER, without_details(added.words))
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
        previous = previous.model_copy(update={"intent": _noun(added.words) or "cancel"})
    if previous.intent == "move" and previous.asked != "which":
        return previous.model_copy(
            update={
                "change": _merged(previous.change or Request(), added),
                "asked": None,
                "impossible": added.impossible,
            }
        )
    if not intent.writes and previous.intent != "rooms" and marked.rooms:
        added.names = [Name(text=code) for code in marked.rooms] if previous.intent != "bookings" else []
    return _merged(previous, added)


def _in_context(request: Request, text: str, previous: Request) -> Request:
    """Fills what "it", "他" and "那…呢" leave to the request before."""
    request.shown = previous.shown
    if request.intent == "cancel" and previous.shown:
        request.intent = "withdraw" if "requestId" in previous.shown[0] else "unbook"
    if request.intent in ("book", "rooms") and previous.intent in ("book", "rooms") and not previous.done:
        is_new = request.intent == "rooms" and not (previous.asked or has(_CARRIES_ON, text))
        for detail in () if is_new else ("rooms", "spans", "clocks", "minutes", "attendees"):
            if not getattr(request, detail) and not (detail == "rooms" and has(ROOM, request.words)):
                setattr(request, detail, getattr(previous, detail))
    elif not BY_NAME.get(request.intent, BY_NAME["cancel"]).writes and not (
        request.names or request.own or request.everyone
    ):
        if has(f"{_CARRIES_ON}|{SOMEONE_ELSE}", text):
            request.names, request.everyone = previous.names, previous.everyone
        if request.intent == previous.intent and has(rf"{_CARRIES_ON}|^(?:具体)?是?哪|^which", text):
            request.spans, request.names = request.spans or previous.spans, previous.names
            request.day_status = request.day_status or previous.day_status
    return request


def understand(message: str, today: date, previous: Request) -> Understood:
    text = _without_refusals(tidy(message))
    choice = choose(mark(text, today).text)
    name = choice.intent.name if choice.intent else None
    # These say nothing new by themselves: "年假" in reply to "which kind?", or "改成三点" for what was just proposed.
    is_fragment = (
        name is None
        or (
            bool(previous.asked)
            and not choice.mention
            and not doubts.is_question(text)
            and not has("[查看]|show|list", text)
        )
        or (
            name == "move"
            and choice.doubt in (None, "unchangeable")
            and not previous.done
            and previous.intent in ("book", "submit", "move", "rooms", "attendance")
            and not has(f"{BOOKING}", text)
        )
        or (
            name in ("rooms", "people")
            and previous.intent != ""
            and not has(rf"{HAN}|[a-z]{{2}}", without(_FILLER, mark(text, today).text))
        )
    )
    if is_fragment and previous.intent and (request := _follow_up(text, today, previous)):
        return Understood(request)
    if not choice.intent:
        return Understood(Request(words=text), "refused" if doubts.is_refusal(text) else None)
    if choice.doubt:
        return Understood(Request(intent=choice.intent.name), choice.doubt)
    if choice.mention:
        return Understood(_in_context(_order(text, today, choice, previous), text, previous))
    request, _marked = _details(text, today, choice.intent)
    return Understood(_in_context(request, text, previous))
