"""What every page does: reads its query, fills its template's context, and shows a refusal in place."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from functools import wraps
from typing import Any, Protocol, TypeVar

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails
from pydantic import BaseModel
from pydantic.alias_generators import to_snake

from attendance.reports.members import department_paths
from mcp_endpoint import fields
from officeportal.company import access
from officeportal.core import notation
from officeportal.core.addresses import is_own_path
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError

Data = dict[str, Any]
PAGE_SIZE = 50
_LONGEST_PARAMETER = 200
# By tool argument, what the pages call a filter, or a box that belongs to no form class.
_LABELS = {
    "comment": _("Comment"),
    "department": _("Department"),
    "employeeId": _("Employee"),
    "month": _("Month"),
    "status": _("Status"),
    "type": _("Type"),
    "year": _("Year"),
}


Choice = TypeVar("Choice", bound=str)


class PagedTool(Protocol):
    """A tool that gives a list, with all but its paging filled in."""

    def __call__(self, *, limit: int, offset: int) -> fields.Page[Any]: ...


def explain(refusal: PortalError, form: forms.Form | None = None) -> str:
    """The refusal, after the label of the field at fault.

    A form's field is the argument in snake_case, unless the form's `arguments` maps the argument to another.
    """
    label: object = _LABELS.get(refusal.argument)
    if form is not None:
        name = getattr(form, "arguments", {}).get(refusal.argument, to_snake(refusal.argument))
        label = form[name].label if name in form.fields else None
    return _("%(label)s: %(cause)s") % {"label": label, "cause": refusal.message} if label else refusal.message


class PageContext:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.actor = actor_of(request)
        self.employee = access.employee_of(self.actor)
        self.is_hr = access.is_hr(self.actor)
        self.has_team = self.is_hr or access.is_manager(self.actor)
        self.context: Data = {"page": self, "today": timezone.localdate()}

    def show(self, **context: object) -> None:
        """A result is shown as its JSON, since a card is also drawn from what a chat has stored."""
        for name, value in context.items():
            self.context[name] = value.model_dump(mode="json") if isinstance(value, BaseModel) else value

    def asked(self, name: str) -> str:
        return self.request.GET.get(name, "").replace("\0", "").strip()[:_LONGEST_PARAMETER]

    def month(self) -> date:
        """The month asked for, which is shown with its neighbours."""
        month = self._asked_date("month", notation.parse_month) or timezone.localdate().replace(day=1)
        before, after = month - timedelta(days=1), month + timedelta(days=31)
        self.show(month=f"{month:%Y-%m}", previous=f"{before:%Y-%m}", next=f"{after:%Y-%m}")
        return month

    def day(self) -> date:
        """The date asked for, which is shown with its neighbours."""
        day = self._asked_date("date", notation.parse_date) or timezone.localdate()
        self.show(date=str(day), previous=str(day - timedelta(days=1)), next=str(day + timedelta(days=1)))
        return day

    def department(self, day: date) -> str:
        """The department asked for, which is shown among those of the day's month."""
        self.show(departments=department_paths(self.actor, day.replace(day=1)), department=self.asked("department"))
        return self.asked("department")

    def _asked_date(self, name: str, parse: Callable[[str], date]) -> date | None:
        try:
            return parse(text) if (text := self.asked(name)) else None
        except PortalError as refusal:
            messages.warning(self.request, refusal.message)
            return None

    def asked_choice(self, name: str, choices: tuple[Choice, ...]) -> Choice | None:
        """Anything else counts as no choice."""
        return next((choice for choice in choices if choice == self.asked(name)), None)

    def show_list(self, listing: PagedTool) -> None:
        """Shows the page asked for of a list, as `result` and `pager`."""
        number = 1
        with suppress(ValueError):
            number = min(max(int(self.asked("page")), 1), 100_000)
        result = listing(limit=PAGE_SIZE, offset=(number - 1) * PAGE_SIZE)
        pager = Paginator(range(result.total), PAGE_SIZE).get_page(number)
        if pager.number != number:
            result = listing(limit=PAGE_SIZE, offset=(pager.number - 1) * PAGE_SIZE)
        self.show(result=result, pager=pager)

    def page_of(self, rows: list[Any] | QuerySet[Any], size: int = PAGE_SIZE, name: str = "page") -> Page[Any]:
        return Paginator(rows, size).get_page(self.asked(name))

    @property
    def posted(self) -> QueryDict | None:
        return self.request.POST if self.request.method == "POST" else None

    def submit(self, form: forms.Form, save: Callable[[Data], HttpResponse]) -> HttpResponse | None:
        """Saves a posted form, or shows it, with what was typed and any refusal."""
        self.show(form=form)
        if not form.is_valid():
            return None
        try:
            return save(form.cleaned_data)
        except PortalError as refusal:
            form.add_error(None, explain(refusal, form))
            self.show(details=refusal.details)
            return None

    def done(self, message: str, address: str) -> HttpResponse:
        """Goes to `address`, unless a dialog was opened from another part of the portal, such as the chat."""
        messages.success(self.request, message)
        if not (htmx := HtmxDetails(self.request)):
            return HttpResponseRedirect(address)
        is_same_part = (htmx.current_url_abs_path or "").startswith(address[: address.index("/", 1)])
        return HttpResponseClientRedirect(address) if is_same_part else HttpResponseClientRefresh()


def page_view(template: str) -> Callable[[Callable[..., HttpResponse | None]], Callable[..., HttpResponse]]:
    """Makes a view of a function that fills a PageContext. What it had shown before a PortalError stays on the page."""

    def decorate(fill: Callable[..., HttpResponse | None]) -> Callable[..., HttpResponse]:
        @never_cache
        @login_required
        @wraps(fill)
        def view(request: HttpRequest, **parts: object) -> HttpResponse:
            page, status = PageContext(request), 200
            try:
                if response := fill(page, **parts):
                    return response
            except PortalError as refusal:
                page.show(refusal=explain(refusal))
                # htmx would swap nothing in under an error status.
                if refusal.kind == "forbidden" and not HtmxDetails(request):
                    status = refusal.http_status
            return render(request, template, page.context, status=status)

        return view

    return decorate


def button_view(back_to: str) -> Callable[[Callable[..., str]], Callable[..., HttpResponse]]:
    """Makes a view of a function that acts and says what it did. That, or its refusal, shows where the button was,
    with that page's filters, or else on the page named.
    """

    def decorate(act: Callable[..., str]) -> Callable[..., HttpResponse]:
        @require_POST
        @login_required
        @wraps(act)
        def view(request: HttpRequest, **parts: object) -> HttpResponse:
            try:
                messages.success(request, act(PageContext(request), **parts))
            except PortalError as refusal:
                messages.error(request, explain(refusal))
            origin = request.POST.get("from", "")
            return HttpResponseRedirect(origin if is_own_path(origin) else reverse(back_to))

        return view

    return decorate
