"""Reads the ways in which models and people write an argument whose meaning is not in doubt."""

from collections.abc import Mapping
from datetime import datetime, time, timedelta
from typing import Any

from django.utils.translation import gettext as _

from officeportal.company import notation
from officeportal.company.errors import PortalError


def as_meant(arguments: Mapping[str, Any], schemas: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments in their schemas' own terms. What is still wrong is left for validation to name."""
    meant = {
        name: _respelled(value, schemas[name]) if name in schemas else value
        for name, value in arguments.items()
        if not _means_nothing(value, schemas.get(name))
    }
    for name in ("startTime", "endTime"):
        if "date" in schemas and name in schemas and (moment := _moment_in(meant.get(name))):
            _take_moment(meant, name, moment)
    return meant


def _means_nothing(value: Any, schema: Mapping[str, Any] | None) -> bool:
    """Models send null or a blank for what they mean to leave out. Only free text can be blank on purpose."""
    if schema is None:
        return False
    return value is None or (isinstance(value, str) and not value.strip() and "maxLength" not in schema)


def _respelled(value: Any, schema: Mapping[str, Any]) -> Any:
    if schema.get("type") == "array":
        return [value] if isinstance(value, str | int) else value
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
