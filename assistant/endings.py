"""Stores how a turn ends, and words it. Nothing is stored for a turn that has been ended from elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from assistant import lease, records, wording
from assistant.events import TurnStatus
from assistant.messages import Entry, Notice, Reply, Step, ToolCall
from assistant.models import PendingAction, Turn

ACTION_LIFE = timedelta(minutes=30)


@dataclass(frozen=True)
class Ending:
    status: TurnStatus
    cause: str = ""
    waiting: Sequence[ToolCall] = ()
    summary: str = ""


def interrupted() -> Ending:
    return Ending("interrupted", _("The portal was interrupted before it finished this answer. Try again."))


def how_to_confirm() -> str:
    return _("Reply “yes” to confirm. Anything else cancels it.")


def _changes(entries: Sequence[Entry]) -> list[str]:
    """No model will tell the person of these."""
    writes = [entry for entry in entries if isinstance(entry, Step) and entry.writes]
    forms = {"ok": _("Already done: %(change)s"), "unknown": _("May have been done, so check: %(change)s")}
    return [forms[step.status] % {"change": wording.in_a_line(step)} for step in writes if step.status in forms]


def _response(entries: Sequence[Entry], ending: Ending, error: str) -> str:
    last = next((entry for entry in reversed(entries) if isinstance(entry, Reply)), Reply())
    answer = last.text if ending.waiting or not last.calls else ""
    notices = [entry.text for entry in entries if isinstance(entry, Notice)]
    asking = how_to_confirm() if ending.waiting else ""
    return "\n\n".join(filter(None, [answer, *notices, error, ending.summary, asking]))


def describe(turn: Turn, entries: Sequence[Entry], ending: Ending) -> None:
    turn.status = ending.status
    turn.entries = records.as_json(entries)
    turn.error = "\n".join([ending.cause, *_changes(entries)]) if ending.cause else ""
    turn.response = _response(entries, ending, turn.error)
    turn.alive_at = timezone.now()
    turn.forms = {}


def store(turn: Turn, *fields: str) -> bool:
    running = Turn.objects.filter(pk=turn.pk, status=Turn.Status.RUNNING)
    return bool(running.update(**{name: getattr(turn, name) for name in fields}))


@transaction.atomic
def close(turn: Turn, entries: Sequence[Entry], ending: Ending) -> bool:
    describe(turn, entries, ending)
    usage = ("requests", "prompt_tokens", "completion_tokens")
    if not store(turn, "status", "entries", "error", "response", "alive_at", "forms", *usage):
        return False
    if ending.waiting:
        calls = [call.model_dump(mode="json") for call in ending.waiting]
        expires_at = timezone.now() + ACTION_LIFE
        PendingAction.objects.create(turn=turn, summary=ending.summary, calls=calls, expires_at=expires_at)
    return True


def close_if_abandoned(turn: Turn) -> None:
    if lease.is_abandoned(turn):
        with translation.override(turn.language):
            if not close(turn, records.entries_of(turn), interrupted()):
                turn.refresh_from_db()
