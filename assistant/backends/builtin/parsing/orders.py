"""Reads an order: what it is to be done to, for whom, and what is to change."""

import re
from dataclasses import replace
from datetime import date

from assistant.backends.builtin.parsing.details import ParsedMessage, read_details, without_details
from assistant.backends.builtin.parsing.doubts import Mention
from assistant.backends.builtin.parsing.intents import BY_NAME, Choice, has_stray_object
from assistant.backends.builtin.parsing.marks import Marked, mark
from assistant.backends.builtin.parsing.names import SOMEONE_ELSE, SOMEONE_UNNAMED, Name, names_in
from assistant.backends.builtin.parsing.reading import details_of
from assistant.backends.builtin.parsing.text import HAN, either, english, find, has, pattern, without
from assistant.backends.builtin.parsing.vocabulary import BOOKING, REJECT, REQUEST, ROOM

_ON_BEHALF = either(
    rf"[帮给替为代](?![我忙]|自己|一?下)({HAN}{{1,6}}|[ⓅⓇ]| ?[a-z]+(?: [a-z]+)?|\d+)",
    r"\b(?:for|on behalf of) (?!me\b|my|us\b|an? |the )((?:(?! with )[^,;])+)",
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
    r"(?<![删解])除|[以之]外|Ⓓ[,&和跟与及]\d|其[他余它]|剩下|[\dⓃ]号? ?(?:[-~到至]|to|through) ?\d",
    english("except|but(?= request| booking| ?[\\dⓃ])|other than|apart from|the (?:rest|others)(?! of)"),
)
_TARGET = r"[改换挪移调推延拖迟后前长短](?:整|动|一下|个)?[到成为至去]|(?<!\d) to (?=.)|(?<=[\d#]\d) to |(?<= \d) to "


def _numbers(mention: Mention, marked: Marked) -> list[str]:
    """Those in the verb's own clause or, with none there, those labelled as numbers elsewhere."""
    skipped = mention.earlier.count("Ⓝ")
    labelled = [each for group in marked.numbers[skipped : skipped + mention.clause.count("Ⓝ")] for each in group]
    listed = find(r"^(?:, ?(?:and )?\d+)+(?= ?(?:and \d+)?\W*$)(?: and \d+)?", mention.later)
    clause = without_details(mention.clause + (listed[0] if listed else ""))
    bare = pattern(_BARE_NUMBERS).findall(without(r"\d+ ?[条个间份]", clause))
    return list(dict.fromkeys(labelled + bare or (marked.numbers[0] if len(marked.numbers) == 1 else [])))


def _beneficiary(mention: Mention, request: ParsedMessage, previous: ParsedMessage) -> list[Name]:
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


def _split_move(text: str, today: date) -> ParsedMessage:
    """What stands before "改到" or "to" says which booking, and what follows is the change."""
    noun = find(r"\b(?:booking|reservation|meeting|it|one)\b", text)
    splits = list(pattern(_TARGET).finditer(text))
    split = next((each for each in splits if not noun or each.start() >= noun.end()), splits[-1] if splits else None)
    split = split or find(BY_NAME["move"].words, text) if not text.isascii() else split
    which, change = (text[: split.start()], text[split.end() :]) if split else (text, "")
    request, marked = details_of(which, today, BY_NAME["move"])
    whole, _marked = details_of(text, today, BY_NAME["move"])
    request.change = read_details(change, mark(change, today))
    request.numbers = whole.numbers or pattern(_BARE_NUMBERS).findall(without_details(marked.text))
    if not split and request.numbers:
        request.change = whole
    request.change.minutes, request.change.days, request.change.note = whole.minutes, whole.days, whole.note
    request.change.words, request.scope, request.impossible = f"{whole.words}|{change}", whole.scope, whole.impossible
    return request


def cancelled_thing(text: str) -> str | None:
    if has(r"预[订定约]|退订|Ⓡ|会议室|\b(?:booking|reservation|room)", text):
        return "unbook"
    return "withdraw" if has(REQUEST, text) else "unbook" if has(f"{BOOKING}|{ROOM}", text) else None


def read_order(text: str, today: date, choice: Choice, previous: ParsedMessage) -> ParsedMessage:
    assert choice.intent
    assert choice.mention
    name, mention = choice.intent.name, choice.mention
    request, marked = details_of(text, today, choice.intent)
    if name == "move":
        request = _split_move(text, today)
        # What follows 改到 or "to" is the change, which may be any room's name.
        which = replace(mention, after=re.split(r"\bto\b", mention.after)[0] if mention.verb.isascii() else "")
        request.must_choose = has_stray_object(which)
        return request
    # Without the verb, which would run into the name before it: 帮王芳签个到.
    request.names = names_in(f"{mention.earlier}{mention.before} {mention.after}{mention.later}", marked.people)
    if name in ("submit", "close") and has("[ⒹⓈ]", mention.clause) and not has(r"[ⒹⓈ]\W*$", mention.earlier):
        # In "昨天加了班，明天调休" the earlier date belongs to the reason.
        request.spans = request.spans[len(re.findall("[ⒹⓈ]", mention.earlier)) :]
    if name in ("cancel", "decide"):
        request.must_choose = has(_NOT_A_LIST, mention.whole) or (has_stray_object(mention) and not marked.numbers)
        request.numbers = [] if request.must_choose else _numbers(mention, marked)
        request.approve = not has(REJECT, mention.verb) if name == "decide" else None
    if name == "cancel":
        nouns = (cancelled_thing(part) for part in (mention.clause, mention.whole))
        request.intent = next(filter(None, nouns), "cancel")
    if name in ("punch", "submit", "book"):
        request.names = _beneficiary(mention, request, previous)
        for each in request.names:
            each.is_cut |= len(each.text) > 2 and not each.text.isascii()
    return request


def tells_of_past_leave(order: ParsedMessage, mention: Mention, today: date) -> bool:
    """上周三我休年假 files nothing, unless a word such as 补 asks for that."""
    is_past = order.intent == "submit" and bool(order.spans) and order.spans[-1].last < today
    return is_past and has("^[请休调]", mention.verb) and not has("[补帮替给吧]|麻烦|申请|提交|[想要]", mention.whole)
