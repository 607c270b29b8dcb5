"""Finds the frame that accounts for a message, alone or as a follow-up to the last one."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Literal, NamedTuple

from pydantic import BaseModel

from assistant.backends.builtin.parsing.accounting import Reading, clauses, has_unknown, is_told, kinds_of, read_as
from assistant.backends.builtin.parsing.filling import slots_of
from assistant.backends.builtin.parsing.frames import ANY, HEDGES, frames, kinds_named
from assistant.backends.builtin.parsing.phrases import mark_phrases
from assistant.backends.builtin.parsing.quantities import TimeOfDay
from assistant.backends.builtin.parsing.slots import Slots
from assistant.backends.builtin.parsing.text import tidy
from assistant.backends.builtin.parsing.times import months_from
from assistant.backends.builtin.parsing.tokens import Lexeme, tokenize
from officeportal.company.glossary import Term


class NotUnderstood(NamedTuple):
    # templates/assistant/answers/refusal.txt words each.
    cause: str
    words: Sequence[str] = ()
    # Frames that the message comes close to, the closest first.
    near: Sequence[str] = ()


class LastFrame(BaseModel):
    """The context, which each reply stores for the next message."""

    frame: str = ""
    slots: Slots = Slots()
    # "open": a detail was asked for, or a change was proposed and not made. "dropped": only a yes takes it up again.
    phase: Literal["done", "open", "dropped"] = "done"
    asked: str = ""
    # By field, the IDs that the last answer listed, which “the second one” and “it” point at.
    shown: dict[str, list[str]] = {}

    @property
    def is_open_change(self) -> bool:
        return self.phase == "open" and frames()[self.frame].writes

    def after(self, refusal: NotUnderstood) -> "LastFrame":
        """An open change is put aside, so that nothing said later can complete it by accident."""
        if not self.is_open_change or (self.asked and refusal.cause == "unknown"):
            return self
        is_over = self.asked or refusal.cause == "no"
        return LastFrame() if is_over else self.model_copy(update={"phase": "dropped", "shown": {}})


def _fits(reading: Reading, shown: dict[str, list[str]]) -> bool:
    frame = reading.frame
    # A bare verb stands for the thing shown only if nothing else is said.
    refers = shown.get(frame.points_at) and not any(map(has_unknown, reading.asides))
    return reading.meets([*frame.needs, *(frame.refers if refers else ())])


def _best(tokens: Sequence[Lexeme], shown: dict[str, list[str]]) -> Reading | None:
    """An order that an aside blocks is not answered as if it were a question."""
    is_question = kinds_of(tokens) & kinds_named("QUESTIONS")
    for frame in frames().values():
        if _fits(reading := read_as(frame, tokens), shown):
            return reading
        may_be_order = frame.writes and frame.name != "cancel" and not is_question
        if may_be_order and replace(reading, is_blocked=False).meets(frame.needs):
            break
    return None


def _continuation(tokens: Sequence[Lexeme], last: LastFrame) -> Reading | None:
    """The message as more about the last frame, if that accounts for all of it and it names something."""
    frame, amending = frames()[last.frame], kinds_named("AMENDING narration")
    if last.asked in ("namesake", "guests"):
        frame = frame.model_copy(update={"takes": frame.takes | {"person", "code"}})
    reading = read_as(frame, tokens, also=amending | kinds_named("department ordinal" * (last.asked == "namesake")))
    names_something = reading.texts or any(not token.has(*amending, *ANY - {"me", "all"}) for token in reading.used)
    only_tells = frame.writes and not last.asked and is_told(reading)
    return reading if names_something and not reading.asides and not only_tells else None


def _amended(slots: Slots, last: LastFrame) -> Slots:
    earlier = last.slots
    if last.asked == "namesake" and not (slots.people or slots.guests):
        # It picks one of them, and is no new scope.
        slots.words = {f"pick_{kind}": slots.words[kind] for kind in ("department", "ordinal") if slots.has(kind)}
    elif last.asked == "namesake":
        for namesakes in (*earlier.people, *earlier.guests):
            namesakes[:] = [each for each in namesakes if [each] in (*slots.people, *slots.guests)] or namesakes
        return earlier
    elif last.asked == "id" and slots.people:
        return earlier.model_copy(update={"people": earlier.people + slots.people})
    elif last.asked == "guests":
        slots.guests, slots.people = slots.people + slots.guests, []
    elif slots.guests and not slots.has("change", "into", "only", "mistake"):
        slots.guests = earlier.guests + slots.guests
    if len(slots.each) == 1 and slots.has("add", "and") and not slots.has("change", "into", "mistake"):
        slots.each = earlier.each + slots.each
    if last.asked == "until" and slots.dates:
        slots.until, slots.dates = slots.dates[-1], []
    new, slots.new = slots.new, None
    if new and last.asked != "which":
        return earlier.model_copy(update={"new": new.replacing(slots).replacing(earlier.new or Slots())})
    merged = (new.replacing(slots) if new else slots).replacing(earlier)
    if len(slots.clocks) == 1 and earlier.clocks:
        [clock], start = slots.clocks, earlier.clocks[0].in_office_hours()
        is_end = last.asked == "end" or slots.has("extend") or (slots.has("end") and not slots.has("change", "into"))
        # A new start keeps the length.
        moved = [TimeOfDay(each.in_office_hours() + clock.in_place_of(start) - start, True) for each in earlier.clocks]
        merged.clocks = [earlier.clocks[0], clock] if is_end else moved
    elif not slots.clocks and (slots.has("period") or "days" in {each.unit for each in slots.amounts}):
        merged.clocks = []
        merged.amounts = slots.amounts or [each for each in merged.amounts if each[:2] != (1, "days")]
    return merged


def _carried_over(reading: Reading, last: LastFrame) -> set[str]:
    """The last frame's slots that a new one keeps where it names none of its own."""
    frame, kinds, earlier = reading.frame, kinds_of(reading.tokens), frames().get(last.frame)
    if frame.name == "decide" and last.frame == "requests" and "all" in kinds:
        return {"people", "department", "type", "leave", "dates"}
    if earlier and frame.family == earlier.family == "rooms" and not (earlier.writes and last.phase == "done"):
        return {"dates", "clocks", "period", "amounts"} | (set() if "place" in kinds else {"room"})
    is_same = frame is earlier and frame.name == "attendance"
    if "pronoun" in kinds or (is_same and not kinds & kinds_named("SUBJECTS")):
        return {"people"} | ({"dates"} if is_same and last.slots.people else set())
    return set()


def _fresh(message: str, reading: Reading, today: date, last: LastFrame) -> LastFrame:
    carried = last.slots.only(_carried_over(reading, last))
    slots = slots_of(message, reading, today, next(iter(carried.dates), None) if carried.people else None)
    if carried.people:
        slots.words.pop("pronoun", None)
        # “他请了几天假” is not about the one day that was last looked at.
        counts = [each for each in carried.dates if each.unit == "day" and slots.has("howmany")]
        carried.dates = [months_from(each.first.replace(day=1), 1) for each in counts] or carried.dates
    return LastFrame(frame=reading.frame.name, slots=slots.replacing(carried), phase="open", shown=last.shown)


def _words(message: str, tokens: Sequence[Lexeme], unread: Sequence[Lexeme]) -> list[str]:
    """Neighbours are joined. A Chinese word takes back the single characters that were cut from it."""
    starts, spans = {token.start for token in unread}, list[list[int]]()
    for index, token in enumerate(tokens):
        is_beside = any(each.start in starts and each.is_unknown for each in tokens[max(index - 1, 0) : index + 2])
        is_cut = len(token.text) == 1 and not token.text.isascii() and token.text != "的"
        if token.start in starts or (is_beside and is_cut and not token.has("stop", "for", "me", "done", "order")):
            is_next = spans and not message[spans[-1][1] : token.start].strip()
            spans.append([spans.pop()[0] if is_next else token.start, token.end])
    return list(dict.fromkeys(message[start:end] for start, end in spans))


def _refusal(message: str, tokens: Sequence[Lexeme]) -> NotUnderstood:
    kinds, unknown = kinds_of(tokens), [token for token in tokens if token.is_unknown]
    triggered = [frame for frame in frames().values() if any(need.is_met(kinds) for need in frame.needs)]
    strays = {frame.name: [token for token in tokens if not token.has(*frame.takes)] for frame in triggered}
    near, writes = sorted(strays, key=lambda name: len(strays[name])), [each for each in triggered if each.writes]
    if sum(any(_fits(read_as(frame, clause), {}) for frame in writes) for clause in clauses(tokens)) > 1:
        return NotUnderstood("several")
    if kinds & {"change", "into"} and kinds & {"request", "leave"} and not unknown:
        return NotUnderstood("unchangeable", near=["withdraw"])
    if writes and "dont" in kinds:
        return NotUnderstood("no")
    # What stands in the way is what is in the same clause as the request.
    triggers = frames()[near[0]].triggers if near else frozenset()
    own = [each for clause in clauses(tokens) if kinds_of(clause) & triggers for each in clause]
    stray = [token for token in strays[near[0]] if token in own] or strays[near[0]] if near else unknown
    if near and frames()[near[0]].writes and not unknown and kinds_of(stray) & (HEDGES | {"not", "aux"}):
        return NotUnderstood("told", near=near)
    unread = [each for each in stray if each.is_unknown] or [each for each in stray if not each.has("stop")]
    return NotUnderstood("unknown", _words(message, tokens, unread), near)


def _may_continue(own: Reading | None, kinds: frozenset[str], last: LastFrame) -> bool:
    """Whether a message is first tried as more about the last frame, though it may fit one of its own."""
    if not last.is_open_change:
        is_same = own is None or (own.frame.name == last.frame and "followup" in kinds)
        return bool(last.asked or is_same) and last.phase != "dropped" and not frames()[last.frame].writes
    # “把明天A101的预订改到9点” and “撤回申请5” say what they are about.
    names_its_object = "id" in kinds or ("it" not in kinds and kinds & {"booking", "meeting"})
    stands_alone = own and own.frame.writes and names_its_object
    amends = kinds & kinds_named("AMENDING guest") or not (own or kinds & kinds_named("WHO READ"))
    return bool(last.asked or (amends and not stands_alone))


def _smalltalk(tokens: Sequence[Lexeme]) -> str | None:
    rest = ("filler", "done", "order", "yes", "stop")
    causes = (cause for cause in ("thanks", "greeting", "no", "yes") if cause in kinds_of(tokens))
    return next((cause for cause in causes if all(token.has(cause, *rest) for token in tokens)), None)


def understand(text: str, today: date, last: LastFrame, terms: Sequence[Term]) -> LastFrame | NotUnderstood:
    tokens = tokenize(message := tidy(text), today, terms)
    mark_phrases(tokens, today)
    kinds, cause, is_open = kinds_of(tokens), _smalltalk(tokens), last.is_open_change
    if cause == "yes" and last.phase == "dropped" and last.frame:
        return last.model_copy(update={"phase": "open"})
    if cause and not ("cancel" in kinds and last.shown and not is_open):
        return NotUnderstood(cause)
    # At an open proposal, “取消吧” and “先不批” are about that proposal, and point at nothing else.
    shown = {"roomId": last.shown.get("roomId", [])} if is_open else last.shown
    own = _best(tokens, shown)
    if is_open and kinds & {"cancel", "dont"} and (not own or own.frame.name == "cancel") and not has_unknown(tokens):
        return NotUnderstood("no")
    if last.frame and _may_continue(own, kinds, last):
        if reading := _continuation(tokens, last):
            slots = _amended(slots_of(message, reading, today, next(iter(last.slots.dates), None)), last)
            return last.model_copy(update={"slots": slots, "phase": "open", "asked": ""})
        if last.asked == "text" and own is None and not kinds & {"dont", "question"}:
            slots = Slots(text=message, words={"called": [""]}).replacing(last.slots)
            return last.model_copy(update={"slots": slots, "asked": ""})
    if own and is_told(own):
        return NotUnderstood("told", near=[own.frame.name])
    return _fresh(message, own, today, last) if own else _refusal(message, tokens)
