"""From the words for a figure and its unit to the tools' name for it."""

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Answer
from assistant.backends.builtin.parsing.slots import Amount, Slots
from assistant.backends.builtin.parsing.text import data_file

_TABLES = data_file("figures")
FIGURES, STATUSES, LISTS = _TABLES["figures"], _TABLES["statuses"], _TABLES["lists"]
NOT_LEAVE = {"overtime": "overtime", "offsite": "offsite", "correction": "corrections"}
_SCALES = {("minutes", "hours"): 1 / 60, ("hours", "minutes"): 60, ("percent", "percent"): 0.01}


def topics(slots: Slots) -> list[str]:
    """The lexicon's words for the figures asked about."""
    named = [*slots.every("figure"), *(NOT_LEAVE.get(each, "leave") for each in slots.every("type"))]
    # 加班工时 is overtime, and “worked overtime” is not work.
    named += ["rate"] * any(each.unit == "percent" for each in slots.amounts)
    named += ["hours"] * ("hours" in slots.every("unit"))
    specific = [each for each in dict.fromkeys(named) if each not in ("hours", "worked")]
    if specific == ["leave"] and slots.has("duty", "punches") and slots.has("who", "those"):
        return ["workedOnLeave"]
    counts_heads = slots.has("who") and slots.has("by") and not slots.has("attendance", "working", "duty")
    counts_days = slots.has("working", "duty") and not slots.has("attendance")
    return specific or named[:1] or ["headcount"] * counts_heads or ["worked"] * counts_days


def leave_types(slots: Slots) -> list[str]:
    return [each for each in slots.every("type") if each not in NOT_LEAVE]


def figure_of(slots: Slots, topic: str) -> tuple[str, str]:
    """Its name and its unit. A threshold's unit decides, and else the unit that is asked for."""
    asked = [*(each.unit for each in slots.amounts), *slots.every("unit")]
    units = [own for unit in asked for own in (unit, *(other for given, other in _SCALES if given == unit))]
    unit = next(each for each in (*units, *FIGURES[topic]) if each in FIGURES[topic])
    return FIGURES[topic][unit], unit


def in_unit(amount: Amount, slots: Slots, unit: str) -> float:
    given = amount.unit or next(iter(slots.every("unit")), unit)
    if given != unit and (given, unit) not in _SCALES:
        raise Answer(_("I cannot use that unit. Leave and absence are in days; overtime and time in lieu in hours."))
    return round(amount.value * _SCALES.get((given, unit), 1), 4)
