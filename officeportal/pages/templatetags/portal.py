"""Tags for the portal's frame."""

from django import template

register = template.Library()


@register.simple_tag
def waiting_badge() -> str:
    return ""
