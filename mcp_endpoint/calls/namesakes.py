"""Finds which of a call's arguments held an ambiguous name, so that the person's pick can take its place."""

from collections.abc import Mapping
from typing import Any

from officeportal.core.errors import Ambiguity
from officeportal.core.notation import plain

# By name and not by value alone: a subject or a reason may be the very same text.
_ARGUMENTS = {
    "employee": ("employeeId", "employeeIds", "organizerId", "managerId", "invitees"),
    "room": ("roomId",),
    "department": ("department", "departments", "excludeDepartments"),
}


def replacements(ambiguity: Ambiguity, arguments: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """For each namesake, the argument that means them.

    Empty if two arguments hold the name, since the person could not tell which of them they are asked about.
    """
    places = [
        (name, position)
        for name in _ARGUMENTS[ambiguity.noun]
        for position, value in enumerate(_as_list(arguments.get(name)))
        if isinstance(value, str | int) and _is_same(str(value), ambiguity.reference)
    ]
    if len({name for name, _position in places}) != 1:
        return {}
    name, position = places[0]
    if not isinstance(values := arguments[name], list):
        return {key: {name: key} for key in ambiguity.labels}
    return {key: {name: [*values[:position], key, *values[position + 1 :]]} for key in ambiguity.labels}


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _is_same(value: str, reference: str) -> bool:
    return plain(value).strip("/") == plain(reference).strip("/")
