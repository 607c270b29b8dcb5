"""Reads a typed reply to a proposal. Only one that is made wholly of the words in consent.toml is a yes or a no."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import pairwise
from typing import Literal

from assistant.agent.messages import Choices
from officeportal.core.notation import plain

# "ambiguous" is a word such as “cancel”, said of a proposal to cancel something.
Verdict = Literal["yes", "no", "ambiguous", "other"]

_LEXICON = tomllib.loads(files(__package__).joinpath("consent.toml").read_text("utf-8"))
_VERBS: dict[str, str] = {word: verb for verb, words in _LEXICON["verbs"].items() for word in words}
_KINDS: dict[str, str] = _VERBS | {word: kind for kind, words in _LEXICON["words"].items() for word in words}
_UNDOING = {"cancel", "withdraw"}
_DISAGREEING = {"reject", "dispute"}
_LONGEST_REPLY = 80
# Such as 行不行 and 订不订.
_QUESTION = re.compile(r"([^不\W])不\1")


def _normal(text: str) -> str:
    return plain(text).lower().replace("’", "'").replace("\ufe0f", "").strip("\"'“”「」")


def _kinds_in(text: str, kinds: Mapping[str, str]) -> Iterator[str]:
    """By longest match. A word in Latin letters is matched only whole."""
    words = (
        re.escape(word) + ("(?![a-z'])" if word[-1].isascii() and word[-1].isalpha() else "")
        for word in sorted(kinds, key=len, reverse=True)
        if word and word in text
    )
    for word in re.findall("|".join([*words, r"\S"]), text):
        yield kinds.get(word, "other")


def _verb_of(choices: Choices | None) -> str | None:
    kinds = _kinds_in(_normal(choices.confirm) if choices else "", _KINDS | _VERBS)
    first = next((kind for kind in kinds if kind not in ("yes", "pause", "filler")), None)
    return first if first in _LEXICON["verbs"] else None


def read(message: str, proposed: Sequence[Choices | None] = (None,)) -> Verdict:
    """`proposed` has the choices of each call. “Yes, but at three” and “确认吗？” are "other"."""
    if len(text := _normal(message)) > _LONGEST_REPLY or _QUESTION.search(text):
        return "other"
    verbs = set(map(_verb_of, proposed))
    own = verbs if len(verbs) == 1 else set()
    # A button's words, typed, mean what the button does.
    labels = {_normal(each.decline): "no" for each in proposed if each}
    if len(set(confirms := [each and _normal(each.confirm) for each in proposed])) == 1 and confirms[0]:
        labels[confirms[0]] = "yes"
    agreement = "approve" if verbs & _DISAGREEING else "yes"
    kinds = [
        agreement if kind == "agreement" else kind for kind in _kinds_in(text, labels | _KINDS) if kind != "filler"
    ]
    # “不批” and “取消预订” refuse their verb, but “不，驳回” asks for another.
    said = {
        kind
        for before, kind in pairwise(["", *kinds])
        if before != "negation" and not (before in _UNDOING and kind in own - _UNDOING)
    }
    asked = said & _LEXICON["verbs"].keys()
    if "other" in kinds or asked - own - _UNDOING:
        return "other"
    is_refused = not {"no", "negation"}.isdisjoint(kinds)
    is_bare_cancel = "cancel" in asked and "yes" not in said and ("cancel", "pointer") not in pairwise(kinds)
    if asked & _UNDOING and (is_refused or is_bare_cancel or asked - own):
        return "ambiguous" if verbs & _UNDOING else "no"
    if is_refused:
        return "no"
    return "yes" if asked or "yes" in said else "other"


def is_yes(message: str) -> bool:
    """Whatever is proposed."""
    return read(message) == "yes"
