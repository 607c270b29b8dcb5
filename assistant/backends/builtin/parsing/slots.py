"""What a message fixes, as values: the slots of its frame."""

from typing import Any, NamedTuple, Self

from pydantic import BaseModel

from assistant.backends.builtin.parsing.names import Candidate
from assistant.backends.builtin.parsing.quantities import TimeOfDay
from assistant.backends.builtin.parsing.text import data_file, with_commas
from assistant.backends.builtin.parsing.times import DateRange

_GROUPS = {name: set(words.split()) for name, words in data_file("frames")["slots"].items()}


class Amount(NamedTuple):
    value: float
    # Empty for a bare number.
    unit: str
    # What it is as a threshold. With no word for that, it is the exact value.
    bounds: tuple[str, ...] = ("atLeast", "atMost")


class Slots(BaseModel):
    # By kind, the values of the words and names that it holds.
    words: dict[str, list[str]] = {}
    # For each person named, all who may be meant.
    people: list[list[Candidate]] = []
    # The same for those who are invited, or whom a meeting is with.
    guests: list[list[Candidate]] = []
    dates: list[DateRange] = []
    until: DateRange | None = None
    # The Monday of “every Monday”.
    each: list[DateRange] = []
    clocks: list[TimeOfDay] = []
    amounts: list[Amount] = []
    numbers: list[str] = []
    # A reason, a subject or a name.
    text: str = ""
    # Clauses that were not understood and could be passed over.
    aside: str = ""
    # A date or a time that cannot be.
    impossible: str = ""
    # For a booking, what it is to become; for a person, the roster's fields that are to change.
    new: "Slots | None" = None
    fields: dict[str, str] = {}

    @property
    def is_own(self) -> bool:
        """“我的” and “我”, but not the 我 of “帮我查”."""
        return self.has("my") or "self" in self.every("me")

    @property
    def half(self) -> str | None:
        return self.words["period"][0] if self.every("period") in (["am"], ["pm"]) else None

    @property
    def reason(self) -> str | None:
        """An aside is part of it, so that the confirmation shows all that was not understood."""
        return with_commas(list(filter(None, [self.text, self.aside]))) or None

    @property
    def describes_booking(self) -> bool:
        topic = self.text and self.every("label") != ["reason"]
        return bool(self.dates or self.clocks or topic or self.has("room", "period", "partner", "owning"))

    def has(self, *kinds: str) -> bool:
        return any(kind in self.words for kind in kinds)

    def names_room(self, result: dict[str, Any]) -> bool:
        """A name that several rooms have stands for them all."""
        return result["roomId"] in self.every("room") or result["roomName"] in self.every("room")

    def every(self, kind: str) -> list[str]:
        return self.words.get(kind, [])

    def note(self, kind: str, value: str = "") -> None:
        self.words[kind] = list(dict.fromkeys([*self.every(kind), value]))

    def fix_clocks(self, *minutes: int) -> None:
        """So that a follow-up is read against what was proposed."""
        self.clocks = [TimeOfDay(each, True) for each in minutes]
        self.amounts = [each for each in self.amounts if each.unit != "minutes" or not minutes[1:]]

    def named(self) -> set[str]:
        return {*self.words, *self.model_dump(exclude_defaults=True)} - {"words"}

    def only(self, names: set[str]) -> Self:
        fields = {name: getattr(self, name) for name in type(self).model_fields.keys() & names}
        return type(self)(**fields, words={kind: self.words[kind] for kind in self.words.keys() & names})

    def forget(self, group: str) -> None:
        for name, value in self.only(self.named() - _GROUPS.get(group, set())):
            setattr(self, name, value)
        self.amounts = [each for each in self.amounts if group != "time" or each.unit == "heads"]

    def replacing(self, earlier: Self) -> Self:
        """The earlier slots, but for those that these name."""
        named = self.named()
        replaced = named.union(*(_GROUPS[name] for name in _GROUPS if _GROUPS[name] & named and name[0] == "_"))
        merged = earlier.only(earlier.named() - replaced - {"impossible"})
        merged = merged.model_copy(update={name: getattr(self, name) for name in named - self.words.keys()})
        kinds = {each.unit == "heads" for each in self.amounts}
        kinds |= {False} if self.clocks[1:] or self.has("figure", "rank") else set()
        merged.amounts = [each for each in earlier.amounts if (each.unit == "heads") not in kinds] + self.amounts
        merged.words, merged.fields = merged.words | self.words, earlier.fields | self.fields
        return merged
