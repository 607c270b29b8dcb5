"""What the page may send over its socket."""

from typing import Annotated, Any, Literal
from uuid import UUID

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from officeportal.core.errors import PortalError

FRAME_LENGTH = 200_000


class _Frame(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")


class TurnFrame(_Frame):
    """Starts a turn."""

    # The last turn that the page shows. Another tab may have added more.
    turn_id: int | None = None


class Say(TurnFrame):
    type: Literal["say"]
    message: str
    conversation_id: UUID | None = None
    # The action that the page shows as waiting, if any.
    action_ids: list[UUID] | None = Field(None, max_length=1)


class Settle(TurnFrame):
    type: Literal["settle"]
    action_id: UUID
    approve: bool


class Renew(TurnFrame):
    type: Literal["renew"]
    action_id: UUID


class Retry(TurnFrame):
    type: Literal["retry"]
    conversation_id: UUID


class Stop(_Frame):
    type: Literal["stop"]
    conversation_id: UUID


class FormAnswer(_Frame):
    """A server's form, filled in or, with no values, declined."""

    type: Literal["answer"]
    conversation_id: UUID
    form_id: str
    values: dict[str, Any] | None = None


class Resume(_Frame):
    """Asks for the turns from the last that the page shows, and follows one that is running."""

    type: Literal["resume"]
    conversation_id: UUID
    turn_id: int = 0


class Ping(_Frame):
    type: Literal["ping"]


Frame = Say | Settle | Renew | Retry | Stop | FormAnswer | Resume | Ping
_FRAMES: TypeAdapter[Frame] = TypeAdapter(Annotated[Frame, Field(discriminator="type")])


def parse(data: str | bytes) -> Frame:
    if len(data) > FRAME_LENGTH:
        raise PortalError(_("That is too long to send. Shorten it and try again."))
    try:
        return _FRAMES.validate_json(data)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = " ".join([*map(str, fault["loc"][1:]), f"({fault['type']})"])[:200]
        raise PortalError(
            _("The portal could not read what the page sent: %(cause)s. Reload the page and try again.")
            % {"cause": cause}
        ) from None
