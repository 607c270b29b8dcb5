"""A turn while it runs: what it has produced so far, who follows it, and how it is reached."""

import asyncio
import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from assistant import telemetry
from assistant.agent import elicitation
from assistant.agent.events import Event, FormClosed, FormOpened, Text, TextWithdrawn
from assistant.agent.messages import Fragment, Notice, Reply, Step, Usage
from assistant.backends import selection
from assistant.backends.base import ModelError, Output, Withdrawn
from assistant.backends.llm.client import LanguageModel
from assistant.mcp_client.config import PORTAL
from assistant.models import Turn
from assistant.turns import store
from assistant.turns.store import Opening
from assistant.turns.stream import EventBuffer
from officeportal.core.threads import run_write


class Stopped(Exception):
    """The person stopped the turn, or it was ended from elsewhere."""


class Run:
    def __init__(self, opening: Opening) -> None:
        self.turn = opening.turn
        self.caller = opening.caller
        self.model = selection.configured_model()
        self.entries = store.entries_of(self.turn)
        self.buffer = EventBuffer()
        # The loop's task. It is not cancelled during a write, whose result would be lost.
        self.task: asyncio.Task[Any] | None = None
        self.is_writing = False
        self.is_stopping = False
        self._streamed: list[str] = []
        # What is on record for a write that is under way.
        self._ahead: tuple[Step, ...] = ()
        self._forms: dict[str, asyncio.Future[dict[str, Any] | None]] = {}

    def emit(self, event: Event) -> None:
        self.buffer.append(event)

    def add(self, entry: Step | Notice) -> None:
        self.entries.append(entry)
        if isinstance(entry, Notice) or entry.ran:
            self.emit(entry)

    def say(self, text: str) -> None:
        """An answer that no model wrote."""
        self.emit(Text(text=text))
        self.entries.append(Reply(text=text))

    async def save(self, *ahead: Step) -> bool:
        self._ahead = ahead
        self.turn.entries = store.entries_as_json([*self.entries, *ahead])
        return await run_write(store.update_running, self.turn, "entries")

    def stop(self) -> None:
        if self.is_stopping:
            return
        self.is_stopping = True
        for form_id in self._forms:
            self._answer_form(form_id, None)
        if self.task and not self.is_writing:
            self.task.cancel()

    def apply_signals(self, stored: Turn | None) -> None:
        """Applies a stop, or a form's answer, that was written to the turn's row."""
        if stored is None or stored.stop_requested:
            self.stop()
            return
        for form_id, form in stored.forms.items():
            if "values" in form:
                self._answer_form(form_id, form["values"])

    def _answer_form(self, form_id: str, values: dict[str, Any] | None) -> None:
        if (waiting := self._forms.get(form_id)) and not waiting.done():
            waiting.set_result(values)

    async def ask_person(self, server: str, message: str, schema: dict[str, Any]) -> dict[str, Any] | None:
        if not self.caller.answers_forms:
            return None
        if server != PORTAL or not (ahead := self._ahead):
            return await self._show_form(server, message, schema)
        # The portal asks only after it has refused the call, so the outcome is known until it gets the answer.
        await self.save(*(step.model_copy(update={"status": "error", "text": message}) for step in ahead))
        values = await self._show_form(server, message, schema)
        return values if values is not None and await self.save(*ahead) else None

    async def _show_form(self, server: str, message: str, schema: dict[str, Any]) -> dict[str, Any] | None:
        if self.is_stopping:
            return None
        form_id = secrets.token_hex(8)
        self._forms[form_id] = asyncio.get_running_loop().create_future()
        await run_write(elicitation.put, self.turn.pk, form_id, schema)
        self.emit(FormOpened(form_id=form_id, server=server, message=message, form_schema=schema))
        try:
            values = await asyncio.wait_for(self._forms[form_id], elicitation.PATIENCE_SECONDS)
        except TimeoutError:
            return None
        finally:
            self.emit(FormClosed(form_id=form_id))
        if values:
            await run_write(elicitation.forget, self.turn.pk, form_id)
        return values

    async def ask_model(self, model: LanguageModel, request: dict[str, Any]) -> str:
        return (await self.receive(model.complete(request), shown=False)).text

    async def receive(self, outputs: AsyncGenerator[Output, None], *, shown: bool = True) -> Reply:
        """Takes one round from the model."""
        with telemetry.measured("model", self.model.name) as measurement:
            async with aclosing(outputs):
                async for output in outputs:
                    if isinstance(output, Usage):
                        self._count(output)
                    elif shown:
                        self._show(output)
                    if isinstance(output, Reply):
                        measurement.outcome = "ok"
                        return output
        raise ModelError("The model gave no reply.")

    def _count(self, usage: Usage) -> None:
        telemetry.count_tokens(self.model.name, usage)
        for name, count in usage:
            setattr(self.turn, name, getattr(self.turn, name) + count)

    def _show(self, output: str | Withdrawn | Reply) -> None:
        if isinstance(output, str):
            self._streamed.append(output)
            self.emit(Text(text=output))
            return
        streamed, self._streamed = "".join(self._streamed), []
        if isinstance(output, Withdrawn):
            if streamed:
                self.emit(TextWithdrawn())
        elif rest := output.text.removeprefix(streamed):
            self.emit(Text(text=rest))

    def keep_fragment(self) -> None:
        if streamed := "".join(self._streamed):
            self.entries.append(Fragment(text=streamed))
