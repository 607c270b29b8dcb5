"""Amounts with their unit. A plural form cannot count half a day."""

from fractions import Fraction

from django import template

from attendance import wording

register = template.Library()


@register.filter
def as_distance(metres: int) -> str:
    return wording.distance(metres)


@register.filter
def with_unit(number: float, unit: str = "days") -> str:
    return wording.amount(Fraction(str(number)), in_hours=unit == "hours")
