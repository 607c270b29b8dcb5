"""The portal's previews, as its client reads them. docs/mcp.md describes these `_meta` keys."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError

from assistant.agent.messages import Choices
from officeportal.core.text import storable_json

PREVIEW = "officeportal/preview"
SUMMARY = "officeportal/summary"
AFTER = "officeportal/after"


class _Meta(BaseModel, frozen=True):
    @classmethod
    def read(cls, meta: Mapping[str, Any] | None) -> Self:
        """What cannot be read counts as not said."""
        with suppress(ValidationError):
            return cls.model_validate(storable_json(meta or {}))
        return cls()


class ToolMeta(_Meta, frozen=True):
    has_preview: bool = Field(default=False, alias=PREVIEW)
    # If set, a call with none of these arguments needs no confirmation.
    confirm_only_with: tuple[str, ...] = Field(default=(), alias="officeportal/confirmOnlyWith")
    # Arguments that only the person's device may give, such as its position. A model could make them up.
    from_device: tuple[str, ...] = Field(default=(), alias="officeportal/fromDevice")


class RetryOffer(BaseModel):
    """A form with one choice, and the arguments that each of its values changes."""

    form: dict[str, Any]
    arguments: dict[str, dict[str, Any]]


class ResultMeta(_Meta, frozen=True):
    is_preview: bool = Field(default=False, alias=PREVIEW)
    summary: str = Field(default="", alias=SUMMARY)
    choices: Choices | None = Field(default=None, alias="officeportal/choices")
    needs_confirmation: bool = Field(default=True, alias="officeportal/needsConfirmation")
    retry: RetryOffer | None = Field(default=None, alias="officeportal/retry")
    # In a refusal: the real call would ask the person for what is missing, and needs no other confirmation.
    would_ask: bool = Field(default=False, alias="officeportal/wouldAsk")
