"""What a turn tells those who follow it. It opens with Started and closes with Done."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel

from assistant.agent.messages import Choices, Fragment, Notice, Reply, RequestedCall, Step, Usage

# "failed" and "timed_out" are the model's doing; "interrupted" is the portal's.
TurnStatus = Literal["running", "answered", "waiting", "stopped", "failed", "timed_out", "interrupted"]
# "renewed": it was declined or had expired, and was then proposed again as another action.
ActionStatus = Literal["pending", "approved", "declined", "expired", "renewed"]


class Action(BaseModel):
    """Calls that wait, or waited, for the person."""

    id: UUID
    status: ActionStatus
    # Plain text in lines, never Markdown.
    summary: str
    calls: list[RequestedCall]
    expires_at: datetime

    @property
    def choices(self) -> Choices | None:
        """The tool's own words, if they fit every call."""
        first, *others = (call.choices for call in self.calls)
        return first if all(each == first for each in others) else None

    @property
    def can_renew(self) -> bool:
        return self.status in ("declined", "expired")


class TurnRecord(BaseModel):
    """A turn as its person sees it."""

    id: int
    conversation_id: UUID
    started_at: datetime
    status: TurnStatus
    language: str
    # Empty when a button began the turn.
    message: str
    # Replies that have text, and steps that ran, in order.
    parts: list[Reply | Step | Notice | Fragment]
    action: Action | None
    # Messages that the answer offers to send next.
    suggestions: list[str] = []
    # The cause of a failure, and the changes that were made before it.
    error: str
    # The answer, notices and summary as one text, for callers that show nothing else.
    response: str
    usage: Usage

    @property
    def steps(self) -> list[Step]:
        return [part for part in self.parts if isinstance(part, Step)]

    @property
    def pending(self) -> Action | None:
        return self.action if self.action and self.action.status == "pending" else None

    @property
    def can_retry(self) -> bool:
        return self.status in ("stopped", "failed", "timed_out", "interrupted")


class Started(BaseModel):
    kind: Literal["started"] = "started"
    turn_id: int
    conversation_id: UUID
    title: str
    message: str
    # The earlier action that this turn approved, declined or found expired.
    settled: Action | None = None
    # The one that it proposes again.
    renewed: Action | None = None


class Text(BaseModel):
    """More of the answer, in Markdown."""

    kind: Literal["text"] = "text"
    text: str


class TextWithdrawn(BaseModel):
    """The text since the last step, or else since the start, is void."""

    kind: Literal["text_withdrawn"] = "text_withdrawn"


class CallStarted(BaseModel):
    """A Step with the same call ID follows."""

    kind: Literal["call_started"] = "call_started"
    call: RequestedCall
    title: str


class Progress(BaseModel):
    kind: Literal["progress"] = "progress"
    call_id: str
    progress: float
    total: float | None
    message: str


class FormOpened(BaseModel):
    """A server asks the person for input. `form_schema` is the flat JSON schema of an MCP elicitation."""

    kind: Literal["form_opened"] = "form_opened"
    form_id: str
    server: str
    message: str
    form_schema: dict[str, Any]


class FormClosed(BaseModel):
    kind: Literal["form_closed"] = "form_closed"
    form_id: str


class Done(BaseModel):
    kind: Literal["done"] = "done"
    turn: TurnRecord


Event = Started | Text | TextWithdrawn | CallStarted | Progress | Step | Notice | FormOpened | FormClosed | Done
