"""A server's request for input, as a form to draw. The turn checks the answer against the same schema."""

from typing import Any

from django import forms

from assistant.events import FormOpened

_INPUT_TYPES = {"email": "email", "uri": "url", "date": "date"}


def _choices(schema: dict[str, Any]) -> list[tuple[str, str]]:
    if titled := schema.get("oneOf") or schema.get("anyOf"):
        return [(each["const"], each.get("title", each["const"])) for each in titled if "const" in each]
    values = schema.get("enum", [])
    return list(zip(values, schema.get("enumNames", values), strict=False))


def _field(schema: dict[str, Any], required: bool) -> forms.Field:
    kind = schema.get("type")
    if kind == "boolean":
        # A required box would have to be ticked, but "no" is an answer too.
        return forms.BooleanField(required=False)
    if kind == "array":
        return forms.MultipleChoiceField(
            choices=_choices(schema.get("items", {})), widget=forms.CheckboxSelectMultiple, required=required
        )
    if kind in ("integer", "number"):
        number = forms.IntegerField if kind == "integer" else forms.FloatField
        return number(min_value=schema.get("minimum"), max_value=schema.get("maximum"), required=required)
    if choices := _choices(schema):
        return forms.ChoiceField(choices=[("", "—"), *choices], required=required)
    widget = forms.TextInput({"type": _INPUT_TYPES.get(schema.get("format", ""), "text")})
    return forms.CharField(
        min_length=schema.get("minLength"), max_length=schema.get("maxLength"), widget=widget, required=required
    )


def input_form(request: FormOpened) -> forms.Form:
    form = forms.Form(prefix=request.form_id)
    for name, schema in request.form_schema.get("properties", {}).items():
        field = form.fields[name] = _field(schema, name in request.form_schema.get("required", []))
        field.label = schema.get("title") or name
        field.help_text = schema.get("description", "")
        field.initial = schema.get("default")
        field.widget.attrs |= {"data-name": name, "data-many": schema.get("type") == "array"}
    return form
