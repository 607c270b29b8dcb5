"""Argument and result types that tools share."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from typing import Annotated, Any, Generic, Self, TypeVar

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
)
from pydantic.alias_generators import to_camel

from officeportal.core import notation
from officeportal.core.errors import PortalError

Item = TypeVar("Item")


def _written(parse: Callable[[str], object]) -> PlainValidator:
    def read(value: object) -> object:
        try:
            return parse(str(value)[:100].encode(errors="replace").decode())
        except PortalError as error:
            raise ValueError(error.message) from error

    return PlainValidator(read)


def _month_of(text: str) -> date:
    with suppress(PortalError):
        return notation.parse_date(text).replace(day=1)
    return notation.parse_month(text)


def _shown_as(form: str) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "description": form})


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError(_("Text cannot hold a NUL character."))
    return text


def json_number(number: float) -> float:
    """A whole one is sent as 3, not 3.0."""
    return int(number) if number.is_integer() else number


# Arguments
Text = Annotated[str, Field(max_length=500), AfterValidator(_storable)]
Date = Annotated[date, _written(notation.parse_date), _shown_as("YYYY-MM-DD")]
Month = Annotated[date, _written(_month_of), _shown_as("YYYY-MM")]
Time = Annotated[time, _written(notation.parse_time), _shown_as("HH:MM")]
DateOrMoment = Annotated[
    date | datetime, _written(notation.parse_date_or_moment), _shown_as("YYYY-MM-DD or YYYY-MM-DD HH:MM")
]
EmployeeId = Annotated[Text, Field(description="ID or name")]
Limit = Annotated[int, Field(ge=1, le=500)]
Offset = Annotated[int, Field(ge=0, le=10_000_000)]

# Results. A plain `date` already reads YYYY-MM-DD.
MonthText = Annotated[date, PlainSerializer(lambda month: f"{month:%Y-%m}", return_type=str)]
TimeText = Annotated[time, PlainSerializer(lambda clock: f"{clock:%H:%M}", return_type=str)]
MomentText = Annotated[datetime, PlainSerializer(notation.format_moment, return_type=str)]


class Result(BaseModel):
    """Fields are written in snake_case and sent in camelCase."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        coerce_numbers_to_str=True,
        from_attributes=True,
        json_schema_serialization_defaults_required=True,
    )


class Page(Result, Generic[Item]):
    items: list[Item]
    total: int

    @property
    def first(self) -> Item | None:
        return next(iter(self.items), None)

    @classmethod
    def of(cls, rows: Sequence[Any] | QuerySet[Any], show: Callable[[Any], Item], limit: int, offset: int) -> Self:
        total = rows.count() if isinstance(rows, QuerySet) else len(rows)
        return cls(items=[show(row) for row in rows[offset : offset + limit]], total=total)
