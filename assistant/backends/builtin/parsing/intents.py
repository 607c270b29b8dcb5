"""The table of intents, as patterns over marked text, and the choice among them."""

from dataclasses import dataclass

from assistant.backends.builtin.parsing import vocabulary as words
from assistant.backends.builtin.parsing.details import without_details
from assistant.backends.builtin.parsing.doubts import POLITE, Doubt, Mention, doubt_about, doubt_about_punch
from assistant.backends.builtin.parsing.names import names_in
from assistant.backends.builtin.parsing.text import HAN, either, has, pattern, without
from assistant.backends.builtin.parsing.times import Lean


@dataclass(frozen=True)
class Intent:
    name: str
    # For a write, its verb.
    words: str
    # What the message must also hold.
    needs: str = ""
    lean: Lean = Lean.AHEAD
    writes: bool = False


def _none_of(source: str) -> str:
    return rf"^(?!.*(?:{source}))"


_ABOUT_ROOMS = either(_none_of(words.STAFF_MATTERS), r"会议室|[空订]|room|free|available|booked")
# In each table the first match wins.
WRITES = (
    Intent("close", words.CLOSE, words.CLOSE_NEEDS, Lean.BACK, writes=True),
    Intent("decide", words.DECIDE, writes=True),
    Intent("cancel", words.CANCEL, writes=True),
    Intent("move", words.MOVE, writes=True),
    Intent("submit", words.SUBMIT, words.SUBMIT_NEEDS, writes=True),
    Intent("punch", words.PUNCH, writes=True),
    Intent("book", words.BOOK, words.BOOK_NEEDS, writes=True),
)
READS: tuple[Intent, ...] = (
    Intent("notifications", words.NOTIFICATIONS),
    Intent("usage", words.USAGE, _ABOUT_ROOMS, Lean.BACK),
    Intent("balance", words.BALANCE, words.BALANCE_NEEDS, Lean.BACK),
    Intent("requests", words.REQUESTS, lean=Lean.BACK),
    Intent("calendar", words.CALENDAR, _none_of(rf"{words.ROOM}|meeting|attend|考勤|加.{{0,5}}班|overtime")),
    Intent("bookings", words.BOOKINGS, words.BOOKINGS_NEEDS),
    Intent("rooms", words.MEETING_PLACE, _ABOUT_ROOMS),
    Intent("attendance", words.ATTENDANCE, _none_of("(?:who|what department).* works? (?:in|for|at)"), Lean.BACK),
    Intent("rooms", words.FREE_TIME),
    Intent("people", words.PEOPLE),
)
BY_NAME = {intent.name: intent for intent in (*READS, *WRITES)}
_AND_ALSO = r"再|然后|并且?|顺便|另外|同时|\b(?:and|then|also)\b"
# Each verb is weighed against the whole message and against the other verbs.
_MOST_VERBS = 12


@dataclass(frozen=True)
class Choice:
    intent: Intent | None = None
    mention: Mention | None = None
    # With a write, why it is not to be made.
    doubt: Doubt | None = None


def _unknown_words(mention: Mention) -> str:
    rest = f"{mention.before} {mention.after}"
    for name in names_in(rest, []):
        rest = rest.replace(name.text, "") if name.certainty != "maybe" else rest
    rest = without(words.POINTING, without(words.OUR_THINGS, without_details(rest)))
    return "".join(pattern(f"{HAN}|[a-z]").findall(rest))


def has_stray_object(mention: Mention) -> bool:
    """Whether the verb is said of something that is not ours: "cancel my gym membership", 我同意你的看法."""
    return bool(_unknown_words(mention)) and not has(words.OUR_THINGS, mention.clause)


def _own_doubt(intent: Intent, mention: Mention) -> Doubt | None:
    match intent.name:
        case "punch":
            return doubt_about_punch(mention)
        # Chinese has no imperative form, so 批准申请15不合适 differs from an order only by its other words.
        case "decide" | "close" if not mention.verb.isascii() and _unknown_words(mention):
            return "told"
        case "cancel" if not mention.verb.isascii() and "Ⓝ" in mention.clause and _unknown_words(mention):
            return "told"
        case "decide" if "Ⓝ" in mention.clause and has("[ⒹⓈⓉ](?!的)", mention.clause):
            return "supposed"
        case "close" if has_stray_object(mention):
            return "told"
        case "move" if has(words.REQUEST, mention.whole) and not has(f"{words.BOOKING}|{words.ROOM}", mention.clause):
            return "unchangeable"
    return None


def _mentions(text: str) -> list[Choice]:
    verbs = [(each, match) for each in WRITES if has(each.needs, text) for match in pattern(each.words).finditer(text)]
    if len(verbs) > _MOST_VERBS:
        return [Choice(verbs[0][0], doubt="several")]
    choices: list[Choice] = []
    for intent, match in verbs:
        mention = Mention.of(match)
        # In "取消加班申请" and "cancel booking 3" the later verb is a noun.
        if not any(each.mention and each.intent != intent and _overshadows(each.mention, mention) for each in choices):
            choices.append(Choice(intent, mention, doubt_about(mention) or _own_doubt(intent, mention)))
    return choices


def _overshadows(first: Mention, second: Mention) -> bool:
    # In "a day off for a house move", the English word that is no order is the noun.
    if first.verb.isascii() and doubt_about(first) == "told" and len(first.before) > len(second.before):
        return False
    return first.earlier == second.earlier and not has(rf"(?:{_AND_ALSO})\W*(?:帮我)?$", second.before)


def _is_another_order(first: Choice, other: Choice) -> bool:
    assert first.mention
    assert other.mention
    if first.intent != other.intent:
        return any(has(rf"(?:{_AND_ALSO})\W*(?:帮我|把.*)?$", each.before) for each in (first.mention, other.mention))
    return first.intent == BY_NAME["decide"] and has(words.REJECT, first.mention.verb) != has(
        words.REJECT, other.mention.verb
    )


def _is_punch_and(choice: Choice) -> bool:
    """A punch is doubted for any word after it, also one that only leads to the next order."""
    return choice.intent == BY_NAME["punch"] and bool(
        choice.mention and has(rf"^ ?(?:{_AND_ALSO})", choice.mention.after)
    )


def choose(text: str) -> Choice:
    """The write that is ordered or, failing that, the read that is asked for or the write that is only spoken of."""
    mentions = _mentions(text)
    if orders := [each for each in mentions if not each.doubt]:
        first = next((each for each in orders if each.mention and has(f"{POLITE}|把", each.mention.before)), orders[0])
        several = any(_is_another_order(first, other) for other in mentions if other in orders or _is_punch_and(other))
        return Choice(first.intent, first.mention, "several" if several else None)
    spoken_of = mentions[0] if mentions else Choice()
    reads = READS
    if spoken_of.doubt == "several":
        reads = ()
    elif spoken_of.mention and spoken_of.doubt == "refused":
        text = spoken_of.mention.earlier + spoken_of.mention.later
        reads = READS if has(r"查|看|几|多少|吗|\b(?:show|list|check|tell|what|how)\b", text) else ()
    elif spoken_of.doubt in ("how", "supposed", "unchangeable"):
        # "还能请几天年假" and "A301明天能订吗" have an answer in the records.
        reads = tuple(
            each
            for each in READS
            if each.name in ("balance", "calendar") or (each.name == "rooms" and has("[ⒹⓉ]", text))
        )
        reads = reads if spoken_of.doubt == "how" else ()
    read = next((each for each in reads if has(each.words, text) and has(each.needs, text)), None)
    return Choice(read) if read else spoken_of
