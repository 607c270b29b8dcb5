"""Gives tokens the senses that only their neighbours can: the 25 of “25到27号” is a date, and of “申请25” an ID."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from assistant.backends.builtin.parsing.quantities import NOON, TimeOfDay, clock_at
from assistant.backends.builtin.parsing.text import PATTERNS, data_file, pattern
from assistant.backends.builtin.parsing.times import DatePhrase
from assistant.backends.builtin.parsing.tokens import Lexeme, date_senses

_NOTHING = Lexeme("", 0, 0, {"stop": "", "edge": ""})
# How far a word looks for its partner, which keeps the time linear.
_REACH = 6


@dataclass
class _Sentence:
    tokens: Sequence[Lexeme]

    def at(self, index: int) -> Lexeme:
        return self.tokens[index] if 0 <= index < len(self.tokens) else _NOTHING

    def each(self, *kinds: str) -> Iterator[tuple[int, Lexeme]]:
        return ((index, token) for index, token in enumerate(self.tokens) if token.has(*kinds))

    def has(self, *kinds: str) -> bool:
        return any(self.each(*kinds))

    def find(self, index: int, step: int, wanted: str, over: str = "filler") -> int | None:
        """The nearest token of a wanted kind in one direction, with only such others between."""
        for other in range(index + step, index + step * _REACH, step):
            if self.at(other).has(*wanted.split()):
                return other
            if not self.at(other).has(*over.split()) or (self.at(other).has("stop") and "stop" not in over):
                break
        return None

    def beside(self, index: int, step: int, wanted: str, over: str = "filler") -> Lexeme | None:
        found = self.find(index, step, wanted, over)
        return None if found is None else self.at(found)

    def partner(self, index: int, step: int, wanted: str, links: str = "to") -> Lexeme | None:
        """The other end of “this to that”."""
        link = self.find(index, step, links)
        return None if link is None else self.beside(link, step, wanted, "filler period")


def _is_bare(token: Lexeme | None) -> bool:
    return token is not None and isinstance(token.senses.get("number"), int) and not token.has("id")


def _short_dates(sentence: _Sentence, today: date) -> None:
    """25到27号, 3到6月, 25-27 Jan, Jan 25-27, 周一到三."""
    for index, token in sentence.each("number"):
        before, after = (sentence.partner(index, step, "date", "to and") for step in (-1, 1))
        # The 11 of “10-11 until 31 March”
        is_time = sentence.partner(index, -1, "number clock") or sentence.at(index - 1).has("at")
        after = None if is_time else after
        if before and not sentence.beside(index, 1, "to clock noon", "") and not sentence.beside(index, -1, "from at"):
            form, parts = before.senses["date"]
            is_weekday = form == "weekday" and not token.text.isascii()
            part = "day" if "day" in parts else "weekday" if is_weekday else None
            phrase = DatePhrase(form, {part: token.text}) if part else None
        elif after and after.senses["date"].form == "dated" and not sentence.beside(index, -1, "booking id"):
            parts = after.senses["date"].parts
            part = "day" if "day" in parts else "month"
            is_short = not after.text[0].isalpha() or not after.text.isascii()
            phrase = DatePhrase("dated", parts | {part: token.text}) if is_short and part in parts else None
        else:
            continue
        if phrase and _is_bare(token) and token.senses["number"] <= 31:
            token.senses = date_senses(phrase, token.text, today)


def _ids(sentence: _Sentence) -> None:
    for index, token in sentence.each("number", "numbered"):
        is_listed = sentence.beside(index, -1, "id", "and stop") and not sentence.beside(index, 1, "to", "")
        if sentence.beside(index, -1, "request booking idword", "filler narration chatter for") or is_listed:
            token.senses["id"] = ""
        elif (first := sentence.partner(index, -1, "id")) and sentence.has("verdict", "cancel"):
            # 申请30到32
            token.senses |= {"id": "", "after_id": first.integer}
    for index, token in reversed(list(sentence.each("numbered"))):
        follower = sentence.beside(index, 1, "request booking id", "it and type")
        if (follower and not follower.text.startswith("的")) or token.integer > 31:
            token.senses["id"] = ""


def _short_clocks(sentence: _Sentence) -> None:
    """2-4点, from 11 to 1, at 3, 1330-1430."""
    for _index, token in sentence.each("noon"):
        token.senses = {"clock": TimeOfDay(NOON, True)}
    leads = ("at",) if sentence.has("seats", "field", "person") else ("at", "to", "into", "change")
    has_date = sentence.has("date", "period", "place", "room", "meeting")
    for index, token in sentence.each("number"):
        others = [sentence.partner(index, step, "clock number") for step in (-1, 1)]
        is_paired = any(each and (each.has("clock") or (has_date and _is_bare(each))) for each in others)
        is_led = sentence.at(index - 1).has(*leads) and not token.has("person", "threshold")
        if _is_bare(token) and ((is_led and token.integer <= 24) or is_paired):
            hour, minute = divmod(token.integer, 100) if token.integer > 99 else (token.integer, 0)
            token.senses = {"clock": clock_at(hour, minute)}


def _periods(sentence: _Sentence) -> None:
    """A period counts for the next time after it or, in English, for the times before it too."""
    period = ""
    for token in sentence.tokens:
        period = token.senses.get("period", period)
        if period and token.senses.get("clock"):
            token.senses["clock"], period = token.senses["clock"].during(period), ""
    for token in reversed(sentence.tokens):
        period = token.senses["period"] if token.has("period") and token.text.isascii() else period
        if period and token.senses.get("clock") and token.text.isascii() and period != "am":
            token.senses["clock"] = token.senses["clock"].during(period)


def _ends(sentence: _Sentence) -> None:
    """Which dates and times begin, end or repeat something."""
    for index, token in sentence.each("date"):
        link = sentence.find(index, -1, "to")
        first = link is not None and sentence.beside(link, -1, "date", "filler clock period onwards take stop")
        if sentence.beside(index, -1, "from") or sentence.beside(index, 1, "onwards after", ""):
            token.senses["since"] = ""
        elif link is None and (
            (token.has("day") and sentence.beside(index, -1, "every repeat", "filler stop"))
            or token.senses["date"].parts.get("weekday", "").endswith("days")
            or sentence.partner(index, -1, "each", "and")
        ):
            token.senses["each"] = ""
        if token.has("weekday") and (opener := sentence.partner(index, -1, "each")) and opener.has("weekday"):
            token.senses["each"] = token.senses["through"] = ""
        elif first and not first.has("each"):
            token.senses["joined"] = "range"
        elif link is not None or sentence.beside(index, 1, "ending", ""):
            token.senses["until"] = token.senses.pop("date")
        elif sentence.beside(index, -1, "date", "filler and period stop"):
            token.senses["joined"] = "list"


def _bounds(sentence: _Sentence) -> None:
    """超过30分钟, 3次以上, 20到40小时. One with no amount stays unaccounted for."""
    for index, token in sentence.each("number"):
        if _is_bare(token) and (most := sentence.partner(index, 1, "amount")) and not most.has("heads", "items"):
            scale = 60 if pattern("小时|钟头|h").search(most.text) else 1
            token.senses = {"amount": (unit := most.senses["amount"]), unit: token.senses["number"] * scale}
            token.senses["threshold"], most.senses["threshold"] = "atLeast", "atMost"
    for index, token in list(sentence.each("bound", "limit")):
        step, kind = (1, "bound") if token.has("bound") else (-1, "limit")
        if amount := sentence.beside(index, step, "amount number", "filler figure type done unit left used"):
            amount.senses["threshold"] = token.senses[kind]
            token.senses = {kind: token.senses[kind]}
        else:
            token.senses = {other: value for other, value in token.senses.items() if other != kind}


def _top(sentence: _Sentence) -> None:
    """“最多的十个人” are the first ten, though “the smallest room for ten people” is for ten."""
    is_ranking = sentence.has("rank") and not sentence.has("place")
    for index, token in sentence.each("heads", "number") if is_ranking else ():
        is_count = token.has("heads") or (_is_bare(token) and sentence.beside(index, -1, "rank"))
        if is_count and not token.has("threshold"):
            token.senses = {"top": int(token.senses.get("heads") or token.senses["number"])}


def _verbs(sentence: _Sentence) -> None:
    """One character alone is a verb. Two together may be a noun, as 装配 is. An English one shows by its ending."""
    unknown = {index for index, token in enumerate(sentence.tokens) if token.is_unknown}
    asks = sentence.has("question", "look", "who", "howmany")
    for index, token in enumerate(sentence.tokens):
        is_no_noun = asks and index in unknown and pattern(PATTERNS["others"]["no_noun"]).fullmatch(token.text)
        is_alone = token.has("verb") and not unknown & {index - 1, index + 1}
        if is_alone or (is_no_noun and not sentence.at(index + 1).has("staff", "team", "rota")):
            token.senses["chatter"] = ""


def _apply(sentence: _Sentence, rule: dict[str, Any]) -> None:
    """words/neighbours.toml explains its keys."""
    holds = all(sentence.has(*kinds.split()) for kinds in rule.get("within", ()))
    sides = [(key, -1 if key.endswith("before") else 1) for key in rule if key.endswith(("before", "after"))]
    holds = holds and not sentence.has(*rule.get("without", "").split())
    for index, token in sentence.each(*rule["word"].split()) if holds else ():
        found = {key: sentence.beside(index, step, rule[key], rule.get("over", "")) for key, step in sides}
        is_spared = token.has(*rule.get("unless", "").split())
        if not is_spared and all(bool(neighbour) != key.startswith("not") for key, neighbour in found.items()):
            lost = token.senses if "becomes" in rule else rule.get("drops", "").split()
            given = rule.get("becomes") or rule.get("adds", {})
            new = {kind: token.senses[rule["word"]] if value == "=" else value for kind, value in given.items()}
            token.senses = {kind: value for kind, value in token.senses.items() if kind not in lost} | new


def _manners(sentence: _Sentence) -> None:
    """“Could you …?” asks nothing."""
    is_polite = False
    for token in sentence.tokens:
        is_polite = is_polite or token.has("polite")
        if is_polite and token.senses.get("question") == "tag":
            token.senses = {"filler": ""} | ({"stop": ""} if token.has("stop") else {})


def mark_phrases(tokens: Sequence[Lexeme], today: date) -> None:
    sentence = _Sentence(tokens)
    for index, token in sentence.each("between"):
        if link := sentence.beside(index, 1, "and", "filler number clock noon date period"):
            link.senses["to"] = token.senses["from"] = ""
    _short_dates(sentence, today)
    for mark in (_ids, _bounds, _short_clocks, _periods, _ends, _top, _verbs):
        mark(sentence)
    for rule in data_file("neighbours")["rules"]:
        _apply(sentence, rule)
    _manners(sentence)
