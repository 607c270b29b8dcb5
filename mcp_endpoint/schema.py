"""Input schemas that every model provider accepts, and plain words for arguments that break them."""

from typing import Any

from django.utils.translation import gettext as _
from pydantic import ConfigDict, ValidationError
from pydantic.alias_generators import to_camel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails, core_schema

from officeportal.company.errors import PortalError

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
