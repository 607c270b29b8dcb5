"""Loads the words of both languages. Their files say how they are written."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from typing import Any

from assistant.backends.builtin.parsing.text import data_file, key_of

# By kind, such as "figure", what a word means as one of that kind, such as "late".
Senses = dict[str, Any]
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")


@dataclass
class Lexicon:
    words: dict[str, Senses] = field(default_factory=dict)
    # Keys that a longer one begins with.
    prefixes: set[str] = field(default_factory=set)

    def senses_of(self, spelling: str) -> Senses:
        """Adds the word if it is new."""
        key = key_of(spelling)
        self.prefixes.update(key[: space.start()] for space in re.finditer(" ", key))
        return self.words.setdefault(key, {})


def _spellings(entry: str) -> Iterator[str]:
    if choice := _CHOICE.search(entry):
        for option in (choice[1] if choice[2] is None else f"|{choice[2]}").split("|"):
            yield from _spellings(entry[: choice.start()] + option + entry[choice.end() :])
    elif entry.strip():
        yield entry


@cache
def lexicon() -> Lexicon:
    loaded = Lexicon()
    for language, separator in (("zh", r"\s"), ("en", r"[,\n]")):
        for kind, entries in data_file(language).items():
            for value, words in (entries if isinstance(entries, Mapping) else {"": entries}).items():
                for spelling in (each for entry in re.split(separator, words) for each in _spellings(entry)):
                    loaded.senses_of(spelling)[kind] = value
    return loaded


@cache
def words_of(kind: str, value: str = "") -> list[str]:
    return [key for key, senses in lexicon().words.items() if senses.get(kind) == value]


def respelt(word: str) -> str:
    """The word itself, unless it is unknown and a slip for one that is often mistyped."""
    if len(word) < 5 or word in lexicon().words:
        return word
    # A slip keeps the first letter, and the last one or the same letters.
    likely = [key for key in words_of("mistyped") if key[0] == word[0]]
    likely = [key for key in likely if key[-1] == word[-1] or sorted(key) == sorted(word)]
    return next(iter(get_close_matches(word, likely, 1, 0.83)), word)
