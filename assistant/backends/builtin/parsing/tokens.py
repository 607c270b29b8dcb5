"""Cuts a message into tokens, once: the cut that leaves the least unknown, with the longest words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from assistant.backends.builtin.parsing.lexicon import Lexicon, Senses, lexicon, respelt
from assistant.backends.builtin.parsing.names import names_in
from assistant.backends.builtin.parsing.quantities import quantities
from assistant.backends.builtin.parsing.text import UNIT, key_of, number
from assistant.backends.builtin.parsing.times import DatePhrase, DateReader, Lean, date_phrases
from officeportal.company.glossary import Term


@dataclass(eq=False)
class Lexeme:
    """A token."""

    text: str
    start: int
    end: int
    # A word may have several. None makes it unknown.
    senses: Senses

    @property
    def is_unknown(self) -> bool:
        return not self.senses.keys() - {"verb"}

    @property
    def integer(self) -> int:
        """Of 12 or 12号."""
        return int(number(self.senses["numbered"]) if self.has("numbered") else self.senses["number"])

    def has(self, *kinds: str) -> bool:
        return not self.senses.keys().isdisjoint(kinds)


def date_senses(phrase: DatePhrase, text: str, today: date) -> Senses:
    senses: Senses = {"date": phrase}
    if "period" in phrase.parts:
        senses["period"] = lexicon().words[key_of(phrase.parts["period"])]["period"]
    if phrase.parts.keys() == {"day"} and text.endswith("号"):
        senses["numbered"] = text[:-1].strip()
    if phrase.parts.keys() - {"more"} == {"weekday"}:
        senses |= {"weekday": ""} | ({"each": ""} if "more" in phrase.parts else {})
    # One that cannot be is named as such when it is read.
    senses["day"] = ""
    with suppress(ValueError, OverflowError):
        span = phrase.read(DateReader(today, Lean.AHEAD))
        del senses["day"]
        senses |= {span.unit: ""} | ({"past": ""} if span.last < today else {})
        senses |= {"today": ""} if span[:2] == (today, today) else {}
    return senses


def _words(units: Sequence[tuple[int, int, str]], at: int, lexicons: Sequence[Lexicon]) -> Iterator[tuple[int, Senses]]:
    key = ""
    for index in range(at, len(units)):
        _start, end, unit = units[index]
        if unit == "-" and key:
            continue
        key = f"{key} {unit}".lstrip()
        yield from ((end, each.words[key]) for each in lexicons if key in each.words)
        if not any(key in each.prefixes for each in lexicons):
            return


def _others(text: str, start: int, today: date) -> Iterator[tuple[int, Senses]]:
    yield from ((end, date_senses(phrase, text[start:end], today)) for end, phrase in date_phrases(text, start))
    yield from quantities(text, start)
    if not (character := text[start]).isalnum() and character not in "<>≤≥+%=":
        senses = {"question": "tag"} if character == "?" else {"filler": ""}
        senses |= {"dash": ""} if text[start : start + 2] == "- " else {}
        yield start + 1, senses | ({"stop": ""} if character in ",;。!?." else {"to": ""} if character in "-~" else {})


def _cost(senses: Senses) -> int:
    # So that 每周一 is 每 and 周一, not 每周 and 一.
    return 100 if not senses else 50 if senses.keys() == {"verb"} else 3 if senses.keys() == {"number"} else 2


def tokenize(text: str, today: date, terms: Sequence[Term]) -> list[Lexeme]:
    """Every pattern and word has a longest length, so the time is linear in the text."""
    names = names_in(text, terms)
    units = [(unit.start(), unit.end(), respelt(unit[0].lower())) for unit in UNIT.finditer(text)]
    unit_after = {end: index + 1 for index, (_start, end, _unit) in enumerate(units)}
    # From the end back: for each unit, the cost of the best cut from there on, and its first token.
    costs, firsts = [0] * (len(units) + 1), {}
    for at in reversed(range(len(units))):
        start = units[at][0]
        found: dict[int, Senses] = {units[at][1]: {}}
        for end, senses in [*_words(units, at, (lexicon(), names)), *_others(text, start, today)]:
            if end in unit_after:
                found[end] = senses | found.get(end, {})
        end = min(found, key=lambda end: (_cost(found[end]) + costs[unit_after[end]], -end))
        costs[at] = _cost(found[end]) + costs[unit_after[end]]
        firsts[at] = Lexeme(text[start:end], start, end, found[end])
    tokens, at, balanced = [], 0, {term.value for term in terms if term.kind == "balanced"}
    while at < len(units):
        tokens.append(token := firsts[at])
        at, senses = unit_after[token.end], names.words.get(key_of(token.senses.get("quote", ""))) or token.senses
        unused = ("mistyped", "gloss", "code" if "room" in senses else "")
        token.senses = {kind: value for kind, value in senses.items() if kind not in unused}
        token.senses |= {"balanced": ""} if senses.get("type") in balanced else {}
        token.senses |= {"times": int(senses["count"]), "amount": "times"} if "count" in senses else {}
    return tokens
