"""What the rota's page and card need."""

from django import template

from attendance.rules.groups import NoShift
from attendance.scheduling.editing import plan_key
from attendance.wording import plan_name

register = template.Library()
register.filter("plan_name", plan_name)


@register.filter
def shift_name(name: str) -> str:
    """A result has the same word in every language for a day without a shift."""
    return next((plan_name(plan) for plan in (None, *NoShift) if plan_key(plan) == name), name)
