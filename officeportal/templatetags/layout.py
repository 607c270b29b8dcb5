"""What the navigation needs to know."""

from django import template
from django.contrib import admin
from django.http import HttpRequest

register = template.Library()


@register.simple_tag(takes_context=True)
def section(context: template.RequestContext) -> str:
    return context.request.path.split("/")[1]


@register.filter
def may_open_admin(request: HttpRequest) -> bool:
    return admin.site.has_permission(request)
