"""What the loop asks of a model, be it a language model or the built-in interpreter."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

from assistant.agent.messages import Message, Reply, Usage
from officeportal.company.workcalendar import CalendarDay


@dataclass(frozen=True)
class Asker:
    name: str
    # Empty for a superuser with no employee record.
    employee_id: str = ""
    department: str = ""
    is_hr: bool = False
    is_manager: bool = False
    read_only: bool = False

    @property
    def has_team(self) -> bool:
        return self.is_hr or self.is_manager


@dataclass(frozen=True)
class ToolSpec:
    name: str
    title: str = ""
    description: str = ""
    input_schema: dict[str, Any] = field(default_factory=dict)
    read_only: bool = False


@dataclass(frozen=True)
class Prompt:
    # Starts with a Question, and each Reply's calls are followed by one Step each, in their order.
    messages: Sequence[Message]
    tools: Sequence[ToolSpec]
    asker: Asker
    # In the company's zone.
    now: datetime
    # "zh-hans" or "en". It is also the active language of gettext.
    language: str
    # Whole weeks around today.
    calendar: Sequence[CalendarDay] = ()
    # Whether earlier turns were left out.
    history_cut: bool = False
    # Whether the turn has used up its rounds, so that no tools are offered.
    last_round: bool = False
    # Whether the person sees a card for each result, so that the text need not list it.
    shows_cards: bool = False


class ModelError(Exception):
    """The model gave no whole answer. The text names the cause, for the person."""

    def __init__(self, message: str, *, timed_out: bool = False) -> None:
        super().__init__(message)
        self.timed_out = timed_out


class PromptRefused(ModelError):
    """For its length or its content, so the same messages would be refused again."""


class LengthReached(ModelError):
    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


@dataclass(frozen=True)
class Withdrawn:
    """The text streamed so far in this round is void, and the round starts again."""


Output = str | Withdrawn | Usage | Reply


class Model(Protocol):
    name: str

    def respond(self, prompt: Prompt) -> AsyncGenerator[Output, None]:
        """One round. Ends with the whole Reply, whose text may first be streamed in pieces."""
        ...
