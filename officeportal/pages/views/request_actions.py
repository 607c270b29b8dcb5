"""The buttons of a request's card, on a page or in the chat."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event
from django_htmx.middleware import HtmxDetails

from attendance import wording
from attendance.models import ApprovalStep
from attendance.requests import attachments
from attendance.requests.permissions import visible_requests
from mcp_endpoint.tools import requests as tools
from mcp_endpoint.tools.request_results import RequestShown
from officeportal.core import notation
from officeportal.core.errors import PortalError
from officeportal.core.text import storable
from officeportal.pages.context import Data, PageContext, explain, page_view
from officeportal.pages.forms.requests import AttachingForm
from officeportal.pages.templatetags.cards import address, request_version
from officeportal.pages.templatetags.versions import versions

_FILES = "pages/requests/attachments.html"
_LONGEST_COMMENT = ApprovalStep._meta.get_field("comment").max_length or 0


def typed_comment(page: PageContext) -> str:
    """A row's comment may come with the one that was typed above the list."""
    parts = filter(None, map(str.strip, page.request.POST.getlist("comment")))
    comment = storable(" / ".join(dict.fromkeys(parts)))
    if len(comment) > _LONGEST_COMMENT:
        raise PortalError(_("A comment may have at most %(most)d characters.") % {"most": _LONGEST_COMMENT})
    return comment


def _find(page: PageContext, number: int) -> RequestShown | None:
    return tools.list_requests(page.actor, request_ids=[str(number)], everyone=True).first


@page_view("pages/requests/row.html")
def refresh(page: PageContext, number: int) -> HttpResponse | None:
    page.show(item=_find(page, number))
    if not (item := page.context["item"]) or request_version(item) == page.asked("shown"):
        return HttpResponse(status=204)
    if page.asked("was") not in versions("request", item):
        page.show(changed_from=page.asked("was"))
    return None


@require_POST
@page_view("pages/requests/row.html")
def settle(page: PageContext, number: int, action: str) -> None:
    """A button of a card. The answer is the request as it now stands: an old card may be out of date."""
    typed = page.request.POST
    page.show(is_answer=True)
    try:
        if action in ("withdraw", "shorten"):
            _cancel(page, number, action)
        else:
            step = notation.key_of(typed["step"]) if typed.get("step") else None
            approve, comment = action == "approve", typed_comment(page)
            page.show(item=tools.decide_requests(page.actor, [str(number)], approve, comment, step).first)
    except PortalError as refusal:
        page.show(item=_find(page, number), problem=explain(refusal))
        _keep_typed(page)


def _keep_typed(page: PageContext) -> None:
    typed = page.request.POST
    page.show(comment=next(iter(typed.getlist("comment")), ""), from_date=typed.get("from_date", ""))


def _cancel(page: PageContext, number: int, action: str) -> None:
    typed, item, from_date = page.request.POST, _find(page, number), None
    if action == "shorten":
        from_date = notation.parse_date(typed.get("from_date", ""))
        # From its first day on, nothing of it would stay.
        if item and not (item.earliest_from_date and item.earliest_from_date <= from_date):
            raise PortalError(
                _("It cannot be shortened from %(day)s. Choose a later date, or ask HR.") % {"day": from_date}
            )
    if item and item.cancel_warning and item.cancel_warning != typed.get("warned"):
        page.show(item=item, opened=action)
        _keep_typed(page)
        return
    cancelled = tools.cancel_request(page.actor, str(number), from_date, typed_comment(page))
    page.show(item=cancelled, aftermath=cancelled.warnings)


@page_view(_FILES)
def files(page: PageContext, number: int) -> HttpResponse | None:
    """Adds and removes attachments. As a dialog it stays open, and the page behind it keeps what was typed."""
    request = visible_requests(page.actor).filter(pk=notation.key_of(number)).first()
    if request is None:
        raise PortalError(_("That request was not found, or you may no longer see it."), "not_found")
    removed = page.request.POST.get("remove")
    form = AttachingForm(page.posted, page.request.FILES or None) if not removed else AttachingForm({})
    form.fields["attachments"].required = not removed

    def save(typed: Data) -> HttpResponse:
        if removed:
            attachments.remove(page.actor, number, removed)
        else:
            attachments.add(page.actor, number, typed["attachments"])
        message = _("The attachment was removed.") if removed else _("Attached.")
        redirect = page.done(message, address("request-attachments", number))
        if not HtmxDetails(page.request):
            return redirect
        page.show(form=AttachingForm(), listed=attachments.listed(page.actor, request), was_added=not removed)
        return trigger_client_event(render(page.request, _FILES, page.context), "requestChanged", {"id": number})

    page.show(subject=f"{request.employee.name} · {wording.describe(request)}")
    page.show(listed=attachments.listed(page.actor, request), why_closed=attachments.why_not_add(page.actor, request))
    return page.submit(form, save)
