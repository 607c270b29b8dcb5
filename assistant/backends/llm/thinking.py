"""Separates the thinking that some servers leave in the text, between `<think>` and `</think>`."""

from typing import Literal

OPEN, CLOSE = "<think>", "</think>"


def split_at_partial(text: str, starts: set[str]) -> tuple[str, str]:
    """The text before and from an end that may be the start of a mark."""
    places = range(max(len(text) - max(map(len, starts)), 0), len(text))
    cut = next((place for place in places if text[place:] in starts), len(text))
    return text[:cut], text[cut:]


_TAG_STARTS = {tag[:length] for tag in (OPEN, CLOSE) for length in range(1, len(tag))}


class InlineThinking:
    def __init__(self) -> None:
        self.text: str | None = None
        # Whether what was given out as the answer has turned out to be thinking.
        self.took_back = False
        # "unsure": a chat template may open the tag in the prompt, so that only its end is seen.
        self._state: Literal["start", "inside", "unsure", "closed", "answer"] = "start"
        self._held = ""
        self._before_close: list[str] = []

    @property
    def rest(self) -> str:
        """What is left of the answer when the text ends."""
        return "" if self._state == "inside" else self._held

    def answer_in(self, piece: str) -> str:
        text, self._held = self._held + piece, ""
        if self._state == "start":
            if text.lstrip().startswith(OPEN):
                self._state, text = "inside", text.lstrip().removeprefix(OPEN)
            elif OPEN.startswith(text.lstrip()):
                self._held = text
                return ""
            else:
                self._state = "unsure"
        if self._state == "unsure" and OPEN in text.partition(CLOSE)[0]:
            self._state = "answer"
        if self._state in ("inside", "unsure"):
            thought, closed, text = text.partition(CLOSE)
            if not closed:
                thought, self._held = split_at_partial(thought, _TAG_STARTS)
                self._before_close.append(thought)
                return thought if self._state == "unsure" else ""
            self.text, self.took_back = "".join(self._before_close) + thought, self._state == "unsure"
            self._state = "closed"
        if self._state == "closed" and (text := text.lstrip()):
            self._state = "answer"
        return text
