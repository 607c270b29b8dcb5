"""Where the marks of an analysis lie in its chart. Places are percentages, so that it fits any width."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

Data = dict[str, Any]

_MOST_BARS = 15
_MOST_DOTS = 45
_MOST_DATES = 7
_MOST_STEPS = 4


class ChartBar(NamedTuple):
    item: Data
    width: str


class ChartMark(NamedTuple):
    """A label on an axis, or a dot."""

    x: str
    y: str
    text: str


@dataclass(frozen=True)
class LineChart:
    # Each is a polyline's points, in a box of 100 by 100.
    lines: list[str]
    dots: list[ChartMark]
    levels: list[ChartMark]
    dates: list[ChartMark]
    highest: Data
    lowest: Data


def bars(result: Data) -> list[ChartBar]:
    """From zero, so that their lengths compare."""
    items = result["items"][:_MOST_BARS]
    full = 1 if result["unit"] == "rate" else max((item["value"] for item in items), default=0) or 1
    return [ChartBar(item, f"{max(item['value'], 0) / full:.2%}") for item in items]


def line(result: Data, shown: Callable[[float], str]) -> LineChart:
    """It breaks where a month or a day is not an item, since nothing is known to lie between its neighbours."""
    items = result["items"]
    by_place = {_place_in_time(item["id"]): item for item in items}
    first, last = min(by_place), max(by_place)
    levels = _levels([item["value"] for item in items], is_rate=result["unit"] == "rate")

    def x(place: int) -> str:
        return f"{100 * (place - first) / (last - first) if last > first else 50:.2f}"

    def y(value: float) -> str:
        return f"{100 * (levels[-1] - value) / (levels[-1] - levels[0]):.2f}"

    runs: list[list[ChartMark]] = []
    for place, item in by_place.items():
        if place - 1 not in by_place:
            runs.append([])
        runs[-1].append(ChartMark(x(place), y(item["value"]), f"{item['label']}: {shown(item['value'])}"))
    is_by_day = result["groupBy"] == "day"
    is_one_year = items[0]["id"][:4] == items[-1]["id"][:4]
    labelled = range(first, last + 1, math.ceil((last - first) / (_MOST_DATES - 1)) or 1)
    return LineChart(
        [" ".join(f"{dot.x},{dot.y}" for dot in run) for run in runs if len(run) > 1],
        [dot for run in runs for dot in run if len(run) == 1 or last - first < _MOST_DOTS],
        [ChartMark("0", y(level), shown(level)) for level in levels],
        [ChartMark(x(place), "100", _date_at(place, is_by_day, is_one_year)) for place in labelled],
        max(items, key=lambda item: item["value"]),
        min(items, key=lambda item: item["value"]),
    )


def _place_in_time(written: str) -> int:
    """Consecutive days, or months, have consecutive numbers."""
    year, month, *day = map(int, written.split("-"))
    return date(year, month, day[0]).toordinal() if day else 12 * year + month - 1


def _date_at(place: int, is_by_day: bool, is_one_year: bool) -> str:
    if not is_by_day:
        return f"{place // 12}-{place % 12 + 1:02}"
    return date.fromordinal(place).strftime("%m-%d" if is_one_year else "%Y-%m-%d")


def _levels(values: Sequence[float], *, is_rate: bool) -> list[float]:
    """Round numbers that span the values, from zero. Rates all lie near 1, so theirs start just below the lowest."""
    low, high = (min(*values, 0.99), 1) if is_rate else (min(*values, 0), max(*values, 1))
    least = max((high - low) / _MOST_STEPS, 0.01 if is_rate else 1)
    power = 10 ** math.floor(math.log10(least))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
    lowest, highest = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
    return [round(index * step, 6) for index in range(lowest, highest + 1)]
