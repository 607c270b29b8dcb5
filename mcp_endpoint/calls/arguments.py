"""A tool's arguments: schemas that every model provider accepts, other spellings of a value, and error messages."""

from collections.abc import Mapping
from datetime import datetime, time, timedelta
from typing import Any

from django.utils.translation import gettext as _
from pydantic import ConfigDict, ValidationError
from pydantic.alias_generators import to_camel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails, core_schema

from officeportal.core import notation
from officeportal.core.errors import PortalError

ARGUMENT_CONFIG = ConfigDict(
    alias_generator=to_camel, extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True
)


class FlatSchema(GenerateJsonSchema):
    """No null branches, null defaults or titles: an optional argument is simply not required."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return {key: value for key, value in super().default_schema(schema).items() if value is not None}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        return {key: value for key, value in super().model_schema(schema).items() if key != "title"}


def _cause(error: ErrorDetails, known: list[str]) -> str:
    context = error.get("ctx", {})
    match error["type"]:
        case "missing":
            return _("This argument is required.")
        case "extra_forbidden":
            return _("Unknown argument. The arguments are: %(names)s.") % {"names": ", ".join(known)}
        case "value_error":
            return str(context["error"])
        case "literal_error":
            return _("Use one of: %(choices)s.") % {"choices": context["expected"].replace(" or ", ", ")}
        case "greater_than_equal":
            return _("The least allowed is %(limit)s.") % {"limit": context["ge"]}
        case "less_than_equal":
            return _("The most allowed is %(limit)s.") % {"limit": context["le"]}
        case "too_long" | "string_too_long":
            return _("Too long: the limit is %(limit)s.") % {"limit": context["max_length"]}
        case "too_short" | "string_too_short":
            return _("It must not be empty.")
        case other:
            return _("Expected a value of type %(type)s.") % {"type": other.partition("_")[0]}


def argument_refusal(error: ValidationError, known: list[str]) -> PortalError:
    causes = (f"{'.'.join(map(str, each['loc']))[:80]}: {_cause(each, known)}" for each in error.errors()[:10])
    return PortalError(" ".join(causes))


def first_refusal(error: ValidationError, known: list[str]) -> PortalError:
    """For a page, which has its own name for the argument."""
    first = error.errors()[0]
    return PortalError(_cause(first, known), argument=str(first["loc"][0]))


def normalize_arguments(arguments: Mapping[str, Any], schemas: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments in their schemas' own terms. What is still wrong is left for validation to name."""
    meant = {
        name: _normalized(value, schemas[name]) if name in schemas else value
        for name, value in arguments.items()
        if not _is_left_out(value, schemas.get(name))
    }
    for name in ("startTime", "endTime"):
        if "date" in schemas and name in schemas and (moment := _moment_in(meant.get(name))):
            _take_moment(meant, name, moment)
    return meant


def _is_left_out(value: Any, schema: Mapping[str, Any] | None) -> bool:
    """Models send null or a blank for what they mean to leave out. Only free text can be blank on purpose."""
    if schema is None:
        return False
    return value is None or (isinstance(value, str) and not value.strip() and "maxLength" not in schema)


def _normalized(value: Any, schema: Mapping[str, Any]) -> Any:
    if schema.get("type") == "array":
        items = [value] if isinstance(value, str | int) else value
        return [_normalized(each, schema.get("items", {})) for each in items] if isinstance(items, list) else items
    if not isinstance(value, str) or len(value) > 100:
        return value
    if "enum" in schema:
        return next((choice for choice in schema["enum"] if _bare(str(choice)) == _bare(value)), value)
    return notation.plain(value) if schema.get("type") in ("integer", "number", "boolean") else value


def _bare(word: str) -> str:
    return "".join(filter(str.isalnum, notation.plain(word).casefold()))


def _moment_in(value: Any) -> datetime | None:
    try:
        return notation.parse_moment(value[:100]) if isinstance(value, str) else None
    except PortalError:
        return None


def _take_moment(arguments: dict[str, Any], name: str, moment: datetime) -> None:
    """A moment in place of a time of day names the date too, which must not be dropped."""
    day = moment.date() - timedelta(name == "endTime" and moment.time() == time())
    if notation.parse_date(str(arguments.setdefault("date", str(day)))[:100]) != day:
        raise PortalError(
            _("%(name)s is on %(day)s, and the other arguments name another date. Give one date, and times as HH:MM.")
            % {"name": name, "day": day}
        )
    arguments[name] = f"{moment:%H:%M}"
