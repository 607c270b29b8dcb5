import asyncio
import logging
import sys
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import translation
from django.utils.translation import gettext as _

from assistant import language
from assistant.agent import unconfirmed
from assistant.agent.events import CallStarted, Event, Progress, Text, TextWithdrawn, TurnRecord
from assistant.agent.messages import Notice
from assistant.backends import selection
from assistant.caller import Caller
from assistant.mcp_client import pool
from assistant.turns import event_loop, store
from assistant.turns.service import follow, outcome, start, stop
from officeportal.accounts.usernames import user_named
from officeportal.core.errors import PortalError
from officeportal.core.text import one_line


def _harmless(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(each for each in text if each.isprintable() or each in "\n\t\u3000")


class Command(BaseCommand):
    help = "The assistant in a terminal, as that user. Without a message, it reads one a line until the input ends."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("message", nargs="?")

    def handle(self, *args: Any, username: str, message: str | None, **options: Any) -> None:
        self._caller = Caller(user_named(username), language.supported(translation.get_language()))
        self._conversation_id: UUID | None = None
        self._waiting: list[UUID] = []
        # A server's routine log lines would break up the answer.
        logging.disable(logging.NOTSET if settings.LOG_LEVEL == "DEBUG" else logging.INFO)
        try:
            if message is None:
                self._converse()
            else:
                self._once(message)
        except KeyboardInterrupt:
            self.stderr.write("")
        finally:
            event_loop.submit(pool.close_all()).result()
            logging.disable(logging.NOTSET)

    def _read(self) -> str | None:
        try:
            return input("> " if sys.stdin.isatty() else "")
        except EOFError:
            return None

    def _once(self, message: str) -> None:
        turn = self._turn(message)
        while turn.pending and (reply := self._read()):
            turn = self._turn(reply)
        if turn.pending:
            with translation.override(turn.language):
                self.stdout.write(_harmless(unconfirmed.why_not_run(turn.pending, self._caller)))

    def _converse(self) -> None:
        if sys.stdin.isatty():
            self.stdout.write(
                _("%(model)s answers. Press Ctrl-D to leave.") % {"model": selection.configured_model().name}
            )
        while (message := self._read()) not in (None, "exit", "quit", "退出"):
            try:
                if message and message.strip():
                    self._turn(message)
            except CommandError as error:
                self.stderr.write(str(error))

    def _turn(self, message: str) -> TurnRecord:
        try:
            turn = asyncio.run(self._shown(message))
        except PortalError as refusal:
            raise CommandError(refusal.message) from refusal
        self._waiting = [turn.pending.id] if turn.pending else []
        if turn.suggestions:
            self.stdout.write(_harmless(store.as_list(turn.suggestions)))
        if turn.error:
            raise CommandError(turn.error)
        if turn.pending:
            with translation.override(turn.language):
                self.stdout.write(f"{turn.pending.summary}\n{store.how_to_confirm()}")
        return turn

    async def _shown(self, message: str) -> TurnRecord:
        started = await start(self._caller, message, self._conversation_id, shown=self._waiting)
        self._conversation_id = started.conversation_id
        in_a_line = False
        try:
            async for event in follow(self._caller.user, started.turn_id):
                if in_a_line and not isinstance(event, Text):
                    self.stdout.write("")
                in_a_line = isinstance(event, Text)
                self._show(event)
        except asyncio.CancelledError:
            await stop(self._caller.user, started.conversation_id)
            await outcome(self._caller.user, started.turn_id)
            raise
        return await outcome(self._caller.user, started.turn_id)

    def _show(self, event: Event) -> None:
        match event:
            case Text(text=text):
                self.stdout.write(_harmless(text), ending="")
                self.stdout.flush()
            case Notice(text=text):
                self.stdout.write(_harmless(text))
            case CallStarted(title=text) | Progress(message=text) if text:
                self.stderr.write(f"· {one_line(text)}", style_func=str)
            case TextWithdrawn():
                self.stderr.write(_("That answer broke off. Asking again…"), style_func=str)
