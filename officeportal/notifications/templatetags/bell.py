from django import template
from django.contrib.auth.models import User

from officeportal.notifications import inbox

register = template.Library()


@register.simple_tag
def unread_count(user: User) -> int:
    return inbox.unread_count(user)
