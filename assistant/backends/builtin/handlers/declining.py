"""Replies that need no tool: why nothing was done, and the nearest things that can be."""

from django.utils.translation import get_language

from assistant.backends.base import Asker
from assistant.backends.builtin.exchange import Exchange
from assistant.backends.builtin.markdown import render, series
from assistant.backends.builtin.parsing.text import data_file
from assistant.backends.builtin.parsing.understanding import NotUnderstood


def answer(refusal: NotUnderstood, asker: Asker) -> tuple[str, list[str]]:
    """The text, and messages to offer."""
    examples, language = data_file("examples"), get_language() == "zh-hans"
    may = {None: True, "leaders": asker.has_team, "staff": asker.employee_id}
    buttons = [each for each in examples["buttons"] if may[each.get("for")]]
    offered = [each["say"][language] for frame in refusal.near for each in buttons if frame in each["near"]]
    usual = [each["say"][language] for each in buttons if "" in each["near"]]
    example = examples["orders"].get(next(iter(refusal.near), ""), ["", ""])[language]
    words = series(f"“{each[:40]}”" for each in refusal.words[:4])
    text = render("refusal", {"cause": refusal.cause, "words": words, "example": example})
    return text, list(dict.fromkeys(offered or usual * (refusal.cause in ("unknown", "greeting"))))[:4]


def ask_what_is_meant(exchange: Exchange) -> str:
    exchange.decline(*answer(NotUnderstood(exchange.context.frame, near=[exchange.context.frame]), exchange.asker))


def explain_how(exchange: Exchange) -> str:
    slots = exchange.slots
    kinds = data_file("examples")["how"]["rooms" if slots.has("meeting", "place", "room", "booking") else "others"]
    frame = next(frame for kind, frame in kinds.items() if slots.has(kind))
    exchange.decline(*answer(NotUnderstood("howto", near=[frame]), exchange.asker))
