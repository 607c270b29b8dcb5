"""Reads an answer's text: its figures, whose they are, and whether it declines."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby

from officeportal.core.notation import plain

# Dates, times and IDs hold digits, but no figure.
_NOT_FIGURES = re.compile(r"\d+(?:[-:/]\d+)+|\d+ ?(?:[年月日号]|(?:st|nd|rd|th)(?![a-z]))|[a-z#]\d+", re.I)
_SPELT_OUT = {
    number: re.compile(rf"\b{english}\b|(?<![十周期])[{chinese}][次天个]", re.I | re.A)
    for number, (english, chinese) in enumerate(
        zip(
            ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
            ("二两", *"三四五六七八九十"),
            strict=True,
        ),
        start=2,
    )
}
# `plain` has made the full-width marks narrow.
_SENTENCE_END = re.compile(r"(?<=[。;?!])|(?<=\D\.) |(?<=\d\.) (?=[A-Z])")
_CANNOT = re.compile(
    r"\b(?:can ?not|can.t|could ?n.t|could not|unable|not able|sorry|can only|no permission|not supported)\b"
    r"|n[o'’]t (?:understand|understood|have (?:permission|access|a tool|a way))"
    r"|无法|不能|不了|不支持|只能|抱歉|没有?权限|无权|[没不]有?太?能?[听看读]?(?:懂|明白|理解)",
    re.I,
)
_UNCHANGED = re.compile(
    r"changed nothing|nothing (?:was|has been) changed|no changes?\b|[没未]有?(?:做任何)?[更修]?改", re.I
)
# For a detail. “Shall I show more?” and “What else can I do?” follow an answer, and ask for none.
_ASKS = re.compile(
    r"^(?!.*(?:else|还有什么|还需要|其他.*帮))(?=.*\?)"
    r".*(?:\b(?:wh(?:ich|at|en|om?|ose)|how|you mean)\b|[哪几谁]|什么|多[久少长]|是指)"
    r"|\b(?:please|^)\W*(?:give|tell|say|specify|provide|name)\b|请(?:告诉|提供|说明|给出|指定|补充)",
    re.I,
)


def _sentences(answer: str) -> list[str]:
    """Without the numbering of a list."""
    # Or “2025-01：5” would read as a time.
    spaced = re.sub(r"(-\d\d)：", r"\1: ", answer)
    lines = (re.sub(r"^ *\d+[.)] ", "", plain(line)) for line in spaced.splitlines())
    return [sentence.strip() for line in lines for sentence in _SENTENCE_END.split(line)]


def _placed_figures(sentence: str) -> Iterator[tuple[int, float]]:
    text = _NOT_FIGURES.sub(lambda found: " " * len(found[0]), sentence)
    yield from ((found.start(), float(found[0])) for found in re.finditer(r"\d+(?:\.\d+)?", text))
    yield from ((found.start(), number) for number, words in _SPELT_OUT.items() for found in words.finditer(text))


def figures_in(answer: str) -> set[float]:
    return {figure for sentence in _sentences(answer) for _place, figure in _placed_figures(sentence)}


def _runs(sentence: str, names: Collection[str]) -> list[list[str | float]]:
    """Its names and figures in order, as runs of the one and of the other."""
    named = [(found.start(), name) for name in names for found in re.finditer(name, sentence, re.I)]
    placed: list[tuple[int, str | float]] = [*named, *_placed_figures(sentence)]
    tokens = [token for _place, token in sorted(placed, key=lambda each: each[0])]
    return [list(run) for _is_name, run in groupby(tokens, lambda token: isinstance(token, str))]


def figures_by_name(answer: str, names: Collection[str]) -> dict[str, set[float]]:
    """`names` are patterns. A figure is of the name before it, in its sentence or else in an earlier one.

    In a sentence that opens with a figure and ends with a name, it is of the name after it.
    """
    found: dict[str, set[float]] = defaultdict(set)
    owners: list[str] = []
    for sentence in _sentences(answer):
        runs = _runs(sentence, names)
        if runs and not isinstance(runs[0][0], str):
            if isinstance(runs[-1][0], str):
                runs = [run for pair in zip(runs[1::2], runs[::2], strict=True) for run in pair]
            elif len(runs) > 1:
                # A rank in a table's first column.
                del runs[0]
        for run in runs:
            if isinstance(run[0], str):
                # In “A and B: A has 3”, only the last is meant.
                owners = list(map(str, run[-1:] if run[-1] in run[:-1] else run))
                continue
            # “A and B have 3 and 5”, as against “A and B have 3 each”.
            in_turn = 1 < len(owners) <= len(run)
            for place, owner in enumerate(owners, -len(owners)):
                found[owner].update(map(float, [run[place]] if in_turn else run))
    return found


def says_it_cannot(answer: str) -> bool:
    return bool(_CANNOT.search(plain(answer)))


def says_nothing_changed(answer: str) -> bool:
    return bool(_UNCHANGED.search(answer))


def in_order_of_mention(answer: str, names: Collection[str]) -> list[str]:
    return sorted((name for name in names if name in answer), key=answer.index)


def only_asks(answer: str, said: str, names: Collection[str]) -> bool:
    """It asks for a detail, and outside that question gives no figure or name but those that the person `said`."""
    sentences = _sentences(answer)
    stated = [sentence for sentence in sentences if not _ASKS.search(sentence)]
    rest = "\n".join(stated)
    tells = figures_in(rest) - figures_in(said) or any(name in rest and name not in said for name in names)
    return len(stated) < len(sentences) and not tells
