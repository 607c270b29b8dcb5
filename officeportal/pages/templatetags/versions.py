"""A chat's cards are drawn from stored results. A version says what one shows of a booking or a request."""

import json
import zlib

from django import template

from officeportal.pages.timeline import Data

register = template.Library()

# The fullest first. A series lists fewer facts of each meeting, as a day does of its requests.
_FACTS = {
    "booking": [
        ("roomId", "date", "startTime", "endTime", "subject", "attendees", "private", "invitees"),
        ("roomId", "date", "startTime", "endTime", "subject", "attendees", "private"),
        ("roomId", "date", "startTime", "endTime"),
        ("date",),
    ],
    "request": [("status", "start", "end", "step"), ("status", "start", "end"), ("status",)],
}


def versions(kind: str, item: Data) -> list[str]:
    """One for each way in which a card may show it, such as `booking-42-3735928559`."""
    shown = ([item[name] for name in names] for names in _FACTS[kind] if item.keys() >= set(names))
    return [f"{kind}-{item[f'{kind}Id']}-{zlib.crc32(json.dumps(facts, sort_keys=True).encode())}" for facts in shown]


@register.simple_tag
def version_of(kind: str, item: Data, **around: object) -> str:
    """`around` has facts that the card gives once for all its items. Empty for what can no longer change."""
    if item.get("status") in ("cancelled", "rejected"):
        return ""
    return versions(kind, {**around, **item})[0]
