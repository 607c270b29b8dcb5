"""A server's request for input, as a form to draw. The turn checks the answer against the same schema."""

from typing import Any

from django import forms
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from assistant.agent.events import FormOpened
from assistant.mcp_client.config import PORTAL

_INPUT_TYPES = {"email": "email", "uri": "url", "date": "date"}
_POSITION = ("latitude", "longitude", "accuracy")


class _Option(BaseModel):
    const: str | None = None
    title: str = ""


class _Choices(BaseModel, coerce_numbers_to_str=True):
    options: list[_Option] = Field([], validation_alias=AliasChoices("oneOf", "anyOf"))
    enum: list[str] = []
    names: list[str] = Field([], alias="enumNames")

    def choices(self) -> list[tuple[str, str]]:
        titled = [(each.const, each.title or each.const) for each in self.options if each.const is not None]
        return titled or list(zip(self.enum, self.names or self.enum, strict=False))


class _Property(_Choices):
    type: str = "string"
    title: str = ""
    description: str = ""
    default: Any = None
    format: str = ""
    minimum: int | float | None = None
    maximum: int | float | None = None
    min_length: int | None = Field(None, alias="minLength")
    max_length: int | None = Field(None, alias="maxLength")
    items: _Choices = _Choices()


class _Schema(BaseModel):
    properties: dict[str, _Property] = {}
    required: list[str] = []


def _field(schema: _Property, required: bool) -> forms.Field:
    if schema.type == "boolean":
        # A required box would have to be ticked, but "no" is an answer too.
        return forms.BooleanField(required=False)
    if schema.type == "array":
        boxes = forms.CheckboxSelectMultiple
        return forms.MultipleChoiceField(choices=schema.items.choices(), widget=boxes, required=required)
    if schema.type in ("integer", "number"):
        limits = {"min": schema.minimum, "max": schema.maximum, "step": 1 if schema.type == "integer" else "any"}
        number = forms.NumberInput({name: limit for name, limit in limits.items() if limit is not None})
        return forms.Field(widget=number, required=required)
    if choices := schema.choices():
        return forms.ChoiceField(choices=[("", "—"), *choices], required=required)
    text = forms.TextInput({"type": _INPUT_TYPES.get(schema.format, "text")})
    return forms.CharField(min_length=schema.min_length, max_length=schema.max_length, widget=text, required=required)


def wants_position(request: FormOpened) -> bool:
    """The browser then fills those fields in. No other server gets a position that way."""
    return request.server == PORTAL and "latitude" in request.form_schema.get("properties", {})


def input_form(request: FormOpened) -> forms.Form | None:
    """None if the schema is not one that MCP allows: the person can still decline."""
    try:
        schema = _Schema.model_validate(request.form_schema)
    except ValidationError:
        return None
    form = forms.Form(prefix=request.form_id)
    for name, each in schema.properties.items():
        if name in _POSITION and wants_position(request):
            continue
        field = form.fields[name] = _field(each, name in schema.required)
        field.label = each.title or name
        field.help_text = each.description
        field.initial = each.default
        field.widget.attrs |= {"data-name": name, "data-many": each.type == "array"}
    return form
