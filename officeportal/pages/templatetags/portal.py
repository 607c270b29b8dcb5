"""Tags for the portal's frame and pages."""

from typing import Any

from django import template
from django.http import HttpRequest

from attendance.models import Request
from attendance.requests.queries import waiting_count
from officeportal.company import access
from officeportal.core.adminbase import actor_of
from officeportal.pages.context import Data, PageContext

register = template.Library()
register.filter("has_team", access.has_team)


@register.inclusion_tag("pages/parts/waiting.html", takes_context=True)
def waiting_badge(context: template.RequestContext, *, out_of_band: bool = False) -> dict[str, Any]:
    return {"count": waiting_count(actor_of(context.request)), "out_of_band": out_of_band}


@register.filter
def offers_attaching(item: Data, page: PageContext | None) -> bool:
    """Whether a request's card leads to adding and removing files. The chat draws it with no page."""
    is_live = item["status"] in Request.LIVE
    if not page:
        return is_live and (item["canCancel"] or not item["canDecide"])
    if page.is_hr:
        return is_live or bool(item["attachmentCount"])
    if "team_codes" not in page.context:
        page.show(team_codes=set(access.visible_employees(page.actor).values_list("code", flat=True)))
    return is_live and item["employeeId"] in page.context["team_codes"]


@register.simple_tag(takes_context=True)
def same_page(context: template.RequestContext, **changes: object) -> str:
    """This page's address with other filters. A list starts again from its first page, unless one is named."""
    request: HttpRequest = context.request
    query = request.GET.copy()
    for name, value in {"page": None, **changes}.items():
        query.setlist(name, [str(value)] if value else [])
    return f"{request.path}?{query.urlencode()}"


@register.simple_tag(takes_context=True)
def page_address(context: template.RequestContext, number: int, parameter: str) -> str:
    return same_page(context, **{parameter or "page": number})
