"""A server's requests for input. They lie in the turn's row, so that any process can take the answer."""

from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing import Registry

from assistant import conversations
from assistant.models import Turn
from officeportal.core.errors import PortalError
from officeportal.core.text import storable_json

PATIENCE_SECONDS = 300


@transaction.atomic
def put(turn_id: int, form_id: str, schema: dict[str, Any]) -> None:
    for turn in Turn.objects.filter(pk=turn_id, status=Turn.Status.RUNNING).select_for_update().only("forms"):
        turn.forms[form_id] = {"schema": schema}
        turn.save(update_fields=["forms"])


@transaction.atomic
def forget(turn_id: int, form_id: str) -> None:
    """Once its answer is taken. That may be a position, which must not stay behind if the process dies."""
    for turn in Turn.objects.filter(pk=turn_id).select_for_update().only("forms"):
        turn.forms.pop(form_id, None)
        turn.save(update_fields=["forms"])


def _check(schema: dict[str, Any], values: dict[str, Any]) -> None:
    fields = schema.get("properties", {})
    closed = {"type": "object", "properties": fields, "required": schema.get("required", [])}
    # An empty registry, so that a reference in a server's schema fetches nothing.
    validator = Draft202012Validator(
        closed | {"additionalProperties": False},
        registry=Registry(),
        format_checker=Draft202012Validator.FORMAT_CHECKER,
    )
    if (fault := best_match(validator.iter_errors(values))) is None:
        return
    missing = [name for name in closed["required"] if name not in values]
    name = str(next(iter([*fault.absolute_path, *missing, *(values.keys() - fields.keys())]), ""))
    field = fields.get(name, {}).get("title", name)
    raise PortalError(_("“%(field)s” is missing, or is not what the form asks for.") % {"field": field})


@transaction.atomic
def answer(user: User, conversation_id: UUID | str, form_id: str, values: dict[str, Any] | None) -> int:
    """Returns the turn's ID."""
    running = conversations.get(user, conversation_id).turns.filter(status=Turn.Status.RUNNING)
    turn = running.select_for_update().first()
    form = turn.forms.get(form_id) if turn else None
    if turn is None or form is None or "values" in form:
        raise PortalError(_("This form is no longer open."), "conflict")
    form["values"] = storable_json(values)
    if values is not None:
        _check(form["schema"], form["values"])
    turn.save(update_fields=["forms"])
    return turn.pk
