"""Turns a turn's events into the changes that the page makes."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import groupby
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse

from assistant.agent import events
from assistant.agent.messages import Notice, Step
from assistant.mcp_client.config import PORTAL
from assistant.web import markdown
from assistant.web.forms import input_form, wants_position

Change = dict[str, Any]


def _html(template: str, **context: Any) -> str:
    return render_to_string(f"assistant/{template}.html", context)


def finished(turn: events.TurnRecord) -> Change:
    return {"type": "turn", "html": _html("turn", turn=turn)}


class LiveTurn:
    def __init__(self) -> None:
        self._text: markdown.Stream | None = None

    def changes(self, batch: Iterable[events.Event]) -> list[Change]:
        return [change for event in _with_text_joined(batch) for change in self._changes(event)]

    def _changes(self, event: events.Event) -> Iterator[Change]:
        match event:
            case events.Started():
                yield from _start(event)
            case events.Text():
                self._text = self._text or markdown.Stream()
                if increment := self._text.add(event.text):
                    yield {"type": "text", **asdict(increment)}
            case events.TextWithdrawn():
                self._text = None
                yield {"type": "withdraw"}
            case events.Progress():
                yield {"type": "progress", "callId": event.call_id, "html": _html("progress", report=event)}
            case events.FormClosed():
                yield {"type": "formClosed", "formId": event.form_id}
            case events.Done():
                yield {"type": "done", "html": _html("turn", turn=event.turn)}
            case _:
                if self._text:
                    yield {"type": "text", **asdict(self._text.draw())}
                    self._text = None
                yield {"type": "part", "html": _part(event)}


def _with_text_joined(batch: Iterable[events.Event]) -> Iterator[events.Event]:
    for kind, run in groupby(batch, type):
        if kind is events.Text:
            yield events.Text(text="".join(each.text for each in run if isinstance(each, events.Text)))
        else:
            yield from run


def _start(event: events.Started) -> Iterator[Change]:
    for action in filter(None, (event.settled, event.renewed)):
        yield {"type": "action", "html": _html("action", action=action)}
    yield {
        "type": "started",
        "turnId": event.turn_id,
        "conversationId": str(event.conversation_id),
        "address": reverse("assistant:conversation", args=[event.conversation_id]),
        "title": event.title,
        "html": _html("turn", turn={"id": event.turn_id, "message": event.message, "status": "running"}),
    }


def _part(event: events.CallStarted | events.FormOpened | Step | Notice) -> str:
    if isinstance(event, events.FormOpened):
        about = {"from_portal": event.server == PORTAL, "wants_position": wants_position(event)}
        return _html("form", opened=event, form=input_form(event), **about)
    return _html("part", part=event)
