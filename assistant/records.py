"""Stored turns and actions, read back as the person sees them."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.utils import timezone
from pydantic import Field, TypeAdapter

from assistant.events import Action, Started, TurnRecord
from assistant.messages import Entry, Question, Reply, Step, Usage
from assistant.models import PendingAction, Turn

_ENTRIES: TypeAdapter[list[Entry]] = TypeAdapter(list[Annotated[Entry, Field(discriminator="kind")]])


def entries_of(turn: Turn) -> list[Entry]:
    return _ENTRIES.validate_python(turn.entries)


def as_json(entries: Sequence[Entry]) -> list[dict[str, Any]]:
    return [entry.model_dump(mode="json") for entry in entries]


def action_record(row: PendingAction) -> Action:
    action = Action.model_validate(row, from_attributes=True)
    if action.status == "pending" and action.expires_at <= timezone.now():
        action.status = "expired"
    return action


def started(turn: Turn, settled: Action | None = None) -> Started:
    return Started(
        turn_id=turn.pk,
        conversation_id=turn.conversation_id,
        title=turn.conversation.title,
        message=turn.message,
        settled=settled,
    )


def _is_shown(entry: Entry) -> bool:
    if isinstance(entry, Step):
        return entry.ran
    return bool(entry.text) if isinstance(entry, Reply) else not isinstance(entry, Question)


def turn_record(turn: Turn) -> TurnRecord:
    return TurnRecord(
        id=turn.pk,
        conversation_id=turn.conversation_id,
        started_at=turn.started_at,
        status=turn.status,
        language=turn.language,
        message=turn.message,
        parts=[entry for entry in entries_of(turn) if _is_shown(entry)],
        action=action_record(turn.action) if turn.status == Turn.Status.WAITING else None,
        error=turn.error,
        response=turn.response,
        usage=Usage.model_validate(turn, from_attributes=True),
    )
