"""The table of what each request is made of. words/frames.toml explains its keys."""

from functools import cache
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, PlainValidator

from assistant.backends.builtin.parsing.text import data_file

_TABLE = data_file("frames")


@cache
def kinds_named(words: str) -> frozenset[str]:
    """A word in capitals stands for a group of kinds."""
    return frozenset(kind for word in words.split() for kind in _TABLE["groups"].get(word, word).split())


Kinds = Annotated[frozenset[str], BeforeValidator(kinds_named)]
ANY, HEDGES = kinds_named("ANY"), kinds_named("HEDGES")


class Need(NamedTuple):
    # Each of these must be met by one of its kinds. The first is the trigger.
    present: list[frozenset[str]]
    absent: frozenset[str]

    def is_met(self, kinds: frozenset[str]) -> bool:
        return all(each & kinds for each in self.present) and not self.absent & kinds


def _need(line: str) -> Need:
    present = [kinds_named(part.replace("|", " ")) for part in line.split() if part[0] != "!"]
    return Need(present, frozenset(part[1:] for part in line.split() if part[0] == "!"))


class FrameRule(BaseModel, extra="forbid"):
    name: str
    handler: str
    needs: list[Annotated[Need, PlainValidator(_need)]]
    takes: Kinds
    writes: bool = False
    refers: list[Annotated[Need, PlainValidator(_need)]] = []
    points_at: str = ""
    text: Kinds = frozenset()
    borrows: Kinds = frozenset()
    payload: Kinds = frozenset()
    family: str = ""
    lean: Literal["AHEAD", "BACK", "AROUND"] = "AHEAD"
    for_others: bool = False
    is_news: bool = False
    triggers: frozenset[str] = frozenset()

    def model_post_init(self, context: object) -> None:
        self.triggers = frozenset(kind for need in self.needs for kind in need.present[0])
        needed = (kinds for need in self.needs for kinds in need.present)
        self.takes = self.takes.union(*needed, kinds_named("ANY" if self.writes else "ANY READ"))


@cache
def frames() -> dict[str, FrameRule]:
    return {name: FrameRule(name=name, **row) for name, row in _TABLE["frames"].items()}
