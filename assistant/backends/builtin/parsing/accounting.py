"""Whether a frame accounts for a message: every token is used, is free text, or stands in a harmless aside."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from assistant.backends.builtin.parsing.frames import ANY, HEDGES, FrameRule, Need, frames, kinds_named
from assistant.backends.builtin.parsing.tokens import Lexeme

Clause = Sequence[Lexeme]
_FACTS = kinds_named("FACTS")


def kinds_of(tokens: Iterable[Lexeme]) -> frozenset[str]:
    return frozenset(kind for token in tokens for kind in token.senses)


def has_unknown(tokens: Iterable[Lexeme]) -> bool:
    return any(token.is_unknown for token in tokens)


def _is_only(token: Lexeme, kinds: frozenset[str]) -> bool:
    """Whether it is of these kinds and cannot be passed over."""
    return token.has(*kinds) and not token.has(*ANY)


@dataclass
class Reading:
    frame: FrameRule
    used: list[Lexeme] = field(default_factory=list)
    # Used too, but from an aside, so none of them can be the trigger.
    borrowed: list[Lexeme] = field(default_factory=list)
    # Free text, each with the word that began it.
    texts: list[Clause] = field(default_factory=list)
    asides: list[Clause] = field(default_factory=list)
    is_blocked: bool = False

    @property
    def tokens(self) -> list[Lexeme]:
        return sorted([*self.used, *self.borrowed], key=lambda token: token.start)

    def meets(self, needs: Iterable[Need]) -> bool:
        own, every = kinds_of(self.used), kinds_of(self.tokens)
        return not self.is_blocked and any(need.is_met(every) and need.present[0] & own for need in needs)


def clauses(tokens: Sequence[Lexeme], *, at_spaces: bool = False) -> Iterator[Clause]:
    """People who type Chinese on a phone often put a space for a comma, or nothing after 吗 or 了."""
    start = 0
    for index, (token, after) in enumerate(pairwise(tokens), start=1):
        # 老婆快生了…, 厂长要看…
        is_pause = token.has("pause") or (token.text == "要" and after.has("date", "until", "department", "everyone"))
        ends_sentence = token.has("final") or (is_pause and has_unknown(tokens[max(start, index - 4) : index]))
        is_gap = token.end < after.start and not (token.text[-1].isascii() or after.text[0].isascii())
        is_comma = at_spaces and is_gap and not token.has("for", "label", "field", "into")
        if token.has("stop") or after.has("contrast") or is_comma or (ends_sentence and not after.has("stop", "final")):
            yield tokens[start:index]
            start = index
    yield tokens[start:]


def _first(clause: Clause, start: int, test: Callable[[Lexeme], object]) -> int:
    """The index of the next token after `start` that passes, or the clause's end."""
    return next((at for at in range(start + 1, len(clause)) if test(clause[at])), len(clause))


def _text_end(frame: FrameRule, clause: Clause, start: int) -> int:
    """Where the free text that begins here ends. It is `start` if none does."""
    token = clause[start]
    if token.has("quote") or (token.has("cause") and "purpose" in frame.text):
        return start + 1
    if token.has("label") and frame.writes and start + 1 < len(clause):
        return _first(clause, start, lambda each: frame.name == "book" and each.has("invite"))
    if token.is_unknown and "name" in frame.text:
        # A new employee's name, from which single characters may have been cut as words.
        return _first(clause, start, lambda each: not each.is_unknown and (each.text[1:] or each.has("stop", "order")))
    if not token.has(*frame.text):
        return start
    enders = _FACTS if token.has("valued") else _FACTS | kinds_named("ENDS_TEXT") & frame.takes
    stoppers = frozenset() if token.has("valued") else HEDGES | frame.triggers - {"occasion", "meeting"}
    end = _first(clause, start, lambda each: each.has(*enders) or _is_only(each, stoppers))
    words = [each for each in clause[start + 1 : end] if not each.has("filler")]
    # “For my colleague” and “for Bob” name someone, and are no reason.
    names_someone = all(each.text.istitle() for each in words) or kinds_of(words) & {"staff", "boss", "who", "everyone"}
    # In “with Bob and 李四”, 李四 is to be invited, so Bob cannot be passed over.
    has_colleague = any(each.has("person") and not each.has("owning") for each in words)
    if has_colleague and token.has("along") and frame.name == "book":
        return start
    own = ("occasion", "cause", *["person"] * token.has("along"))
    is_text = token.has("valued") or any(not each.has(*frame.takes) or each.has(*own) for each in words)
    return end if is_text and not (token.has("for") and names_someone) else start


def _without_text(frame: FrameRule, clause: Clause) -> tuple[list[Lexeme], list[Clause]]:
    """The clause's other tokens, and its free text."""
    kept: list[Lexeme] = []
    texts: list[Clause] = []
    index = 0
    while frame.text and index < len(clause):
        token, end = clause[index], _text_end(frame, clause, index)
        if end > index:
            texts.append(clause[index:end])
            kept += [each for each in texts[-1] if each.has(*kinds_named("IN_TEXT")) and each.has(*frame.takes)]
        elif token.has("occasion", "meeting") and "occasion" in frame.takes and (frame.writes or token.text[1:]):
            # 需求评审, design review
            first = len(kept)
            stoppers = frame.takes | frame.payload | kinds_named("FACTS HEDGES READ NEVER_DROPPED not")
            while first and not kept[first - 1].has(*stoppers):
                first -= 1
            # In “邀请李四和小明开会”, what follows a guest is more likely a name than a subject.
            first = len(kept) if first and kept[first - 1].has("guest", "partner", "listing") else first
            texts += [[*kept[first:], token]] * (first < len(kept) or token.has("occasion"))
            kept[first:] = [token]
        else:
            kept.append(token)
        index = max(end, index + 1)
    return kept if frame.text else list(clause), texts


def _is_order(clause: Clause, but: FrameRule) -> bool:
    """Whether an aside asks for a change of its own."""
    kinds = kinds_of(clause)
    others = [each for each in frames().values() if each.writes and any(need.is_met(kinds) for need in each.needs)]
    rivals = [each for each in others if each.name not in (but.name, "cancel")]
    is_whole = any(all(token.has(*each.takes) for token in clause) for each in rivals)
    return is_whole or bool(others and "order" in kinds and kinds & {"for", "id"})


def _rules_out(token: Lexeme, used: Sequence[Lexeme]) -> bool:
    """Whether the rest of the message names another of its kind, which cannot include it."""
    for kind in token.senses.keys() & kinds_named("ALTERNATIVES"):
        others = [each for each in used if each.has(kind)]
        is_range = any(each.has("joined", "since", "threshold") for each in others)
        own = str(token.senses[kind])
        is_same = any(own.startswith(str(each.senses[kind]) or each.text) or each.text == token.text for each in others)
        if others and not is_range and not is_same:
            return True
    return token.has("force", "private", "equipment")


def _is_contrast(aside: Clause, reading: Reading) -> bool:
    """“…，不是B201” and “…, not minutes” deny only what was not asked for."""
    passed = kinds_named("ANY DENYING") | reading.frame.triggers - kinds_named("ALTERNATIVES")
    named = [token for token in aside if not token.has(*passed)]
    return bool(named and kinds_of(aside) & {"not", "dont"}) and all(_rules_out(token, reading.used) for token in named)


def _blocks(reading: Reading, aside: Clause) -> bool:
    frame, kinds = reading.frame, kinds_of(aside)
    said = {token.text for token in reading.used}
    left = [token for token in aside if token not in reading.borrowed and token.text not in said]
    # What comes first is background, unless it picks people out: “新来的那几个人里，…”. What follows may narrow.
    picks = aside[0].has("among") or any(each.has("among", "staff", "those") for each in aside[-2:])
    is_background = reading.used and aside[0].start < reading.used[0].start and not picks
    if not frame.writes:
        narrowing = kinds_named("NARROWING NEVER_DROPPED")
        if is_background:
            narrowing = kinds_named("NARROWING") & frame.takes | kinds_named("NEVER_DROPPED")
            narrowing -= kinds_named("BACKGROUND") | kinds_of(reading.used) - {"bound", "limit", "except"}
        return picks or any(_is_only(token, narrowing) and not token.has("chatter") for token in left)
    # “The client can't come” refuses nothing, and “张三发烧了，明天请假” is not the asker's own leave.
    doubts = HEDGES - ({"dont"} if has_unknown(aside) and not kinds & frame.triggers else set())
    is_of_another = frame.for_others and not (kinds | kinds_of(reading.used)) & {"me", "my"}
    unsafe = frame.payload | kinds_named("person code department" * is_of_another)
    if is_background and has_unknown(aside) and not kinds & {"not", "type", "to"}:
        unsafe -= kinds_named("date period") if "date" in kinds_of(reading.used) else set()
    # With a subject already given, what follows is more likely an instruction, and after guests, one more of them.
    is_full = kinds_of(reading.used) & {"guest", "partner"} if frame.name in ("book", "invite") else None
    if (is_full or (frame.name == "book" and reading.texts)) and not is_background and has_unknown(aside):
        return True
    is_denied = any(before.has("not") and token in reading.borrowed for before, token in pairwise(aside))
    if is_denied or ("look" in kinds and not has_unknown(aside) and "order" in kinds):
        return True
    is_hedged = any(_is_only(token, doubts) and not token.has(*frame.takes) for token in aside)
    return is_hedged or _is_order(aside, frame) or any(_is_only(token, unsafe) for token in left)


def read_as(frame: FrameRule, tokens: Sequence[Lexeme], *, also: frozenset[str] = frozenset()) -> Reading:
    """`also` are more kinds to take, for a follow-up."""
    reading, asides = Reading(frame), []
    for clause in clauses(tokens, at_spaces=frame.writes):
        kept, texts = _without_text(frame, clause)
        if all(token.has(*frame.takes, *also) for token in kept):
            reading.used += kept
            reading.texts += texts
        else:
            asides.append(clause)
    used = kinds_of(reading.used)
    wanted = frame.borrows - used - ({"period"} if "date" in used else set())
    wanted |= {"person"} - used if "pronoun" in used else set()
    for aside in (each for each in asides if not _is_contrast(each, reading)):
        reading.borrowed += [token for token in aside if token.has(*wanted)]
        reading.asides.append([token for token in aside if not token.has(*wanted & _FACTS)])
        reading.is_blocked = reading.is_blocked or _blocks(reading, aside)
    return reading


def is_told(reading: Reading) -> bool:
    """Whether it only tells of something, and neither orders nor asks: “李四明天请假”, “我把预订12取消了”."""
    frame, tokens, kinds = reading.frame, reading.used, kinds_of(reading.used)
    if not frame.writes:
        every = kinds | kinds_of(token for aside in reading.asides for token in aside)
        tells = kinds & kinds_named("me WHO") and every & kinds_named("TELLING")
        return bool(tells) and not kinds & kinds_named("ASKING")
    hosts = (at for at, token in enumerate(tokens) if not token.has(*frame.takes & {"guest", "partner"}))
    named = next((at for at in hosts if tokens[at].has("person", "pronoun")), None)
    is_introduced = named is None or "for" in kinds or {"file", "order"} <= kinds
    is_object = named and tokens[named - 1].has("hit", "punch", "order", "file")
    if frame.for_others and not (is_introduced or is_object):
        return True
    is_urged = any(token.has("order") and token.text != "把" for token in tokens)
    for clause in clauses(tokens):
        verb = next((index for index, token in enumerate(clause) if token.has(*frame.triggers)), len(clause))
        is_own = "me" in kinds_of(clause[:verb]) and "it" not in kinds_of(clause)
        is_done = "done" in kinds_of(clause[verb + 1 :]) and not frame.is_news and not is_urged
        if is_done and (is_own or (frame.for_others and "order" not in kinds)):
            return True
    # One's own punch is made at once, so what stands beside it must speak of coming or going.
    beside = kinds_of(token for aside in reading.asides for token in aside) | kinds - {"arrival"}
    return frame.name == "punch" and bool(reading.asides) and not beside & kinds_named("me direction WHO order arrival")
