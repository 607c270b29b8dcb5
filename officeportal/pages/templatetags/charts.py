"""Draws the result of analyzeAttendance."""

from functools import partial
from typing import Any

from django import template

from officeportal.pages import charts
from officeportal.pages.charts import Data
from officeportal.pages.templatetags.cards import figure

register = template.Library()


@register.filter
def in_unit(value: float | None, unit: str) -> str:
    if value is None:
        return "–"
    return f"{figure(100 * value)}%" if unit == "rate" else figure(value)


@register.inclusion_tag("assistant/cards/parts/charts/bars.html")
def bar_chart(result: Data) -> dict[str, Any]:
    return {"result": result, "bars": charts.bars(result)}


@register.inclusion_tag("assistant/cards/parts/charts/line.html")
def line_chart(result: Data) -> dict[str, Any]:
    return {"result": result, "chart": charts.line(result, partial(in_unit, unit=result["unit"]))}
