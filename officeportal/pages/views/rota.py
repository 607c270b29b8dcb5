"""/rota/: a team's month as a grid, its workbook, and one's own coming shifts."""

from contextlib import suppress
from datetime import date, timedelta
from io import BytesIO
from typing import Annotated

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from pydantic import Field, TypeAdapter, ValidationError

from attendance.reports.members import department_paths
from attendance.reports.xlsx import as_download
from attendance.scheduling import editing
from attendance.scheduling.export import write_rota
from attendance.scheduling.grid import RotaMonth, own_days
from mcp_endpoint.fields import Date, Text
from officeportal.company.workcalendar import calendar_days, calendar_warnings
from officeportal.core.context import session_or_token
from officeportal.core.database.heavy import taking_turns
from officeportal.core.errors import PortalError
from officeportal.pages.context import Data, PageContext, page_view
from officeportal.pages.rota_data import calendar_note, grid_data

_PEOPLE_A_PAGE = 500
_OWN_DAYS = timedelta(weeks=5)
_CELLS = TypeAdapter(list[tuple[Annotated[int, Field(gt=0, lt=2**63)], Date, Text, Text]])


def index(request: HttpRequest) -> HttpResponse:
    is_planner = request.user.is_authenticated and editing.may_plan(request.user)
    return _grid(request) if is_planner and request.GET.get("view") != "mine" else _mine(request)


@page_view("pages/rota/mine.html")
def _mine(page: PageContext) -> None:
    page.show(is_mine=True)
    if not page.employee:
        raise PortalError(_("Your sign-in has no employee record. Ask HR to link one to it."))
    today = timezone.localdate()
    first = max(page.day(), today)
    last = first + _OWN_DAYS - timedelta(days=1)
    calendar, days = calendar_days(first, last), own_days(page.actor, first, last)
    page.show(days=[(when, day, calendar_note(calendar[when])) for when, day in days.items()])
    page.show(earlier=first > today and max(first - _OWN_DAYS, today), later=first + _OWN_DAYS)
    page.show(result={"warnings": calendar_warnings(first, last)})


def _month(page: PageContext, first: date) -> RotaMonth:
    return RotaMonth(page.actor, first, department=page.asked("department"), group=page.asked("group"))


def _data(page: PageContext, month: RotaMonth) -> Data:
    pager = page.page_of(month.people, _PEOPLE_A_PAGE)
    page.show(pager=pager)
    return grid_data(page.actor, month, list(pager))


@page_view("pages/rota/grid.html")
def _grid(page: PageContext) -> None:
    first, group = page.month(), page.asked("group")
    page.show(departments=department_paths(page.actor, first), department=page.asked("department"), group=group)
    month = _month(page, first)
    data = _data(page, month)
    # A closed month may know a group by a name that it no longer has.
    groups = month.group_names() | {name for person in data["people"] for name in person["groups"]} | {group}
    page.show(data=data, groups=sorted(groups - {""}), is_closed=month.is_closed)
    page.show(may_edit=any(person["editable"] for person in data["people"]))
    page.show(result={"warnings": [] if month.is_closed else calendar_warnings(month.first, month.last)})


@session_or_token
@page_view("pages/rota/frame.html")
def export(page: PageContext) -> HttpResponse:
    month, file = _month(page, page.month()), BytesIO()
    with taking_turns(page.actor, len(month.people) * month.last.day):
        write_rota(month, file)
    name = _("rota-%(month)s.xlsx") % {"month": f"{month.first:%Y-%m}"}
    return as_download(file, name)


@never_cache
@require_POST
@login_required
def save(request: HttpRequest) -> HttpResponse:
    """Answers with the grid as it now is, after a refusal too, so that the page can show what changed elsewhere."""
    page, status = PageContext(request), 200
    answer: Data = {}
    try:
        outcome = editing.save_cells(page.actor, _posted_cells(request))
        message = ngettext("Saved: %(days)d day changed.", "Saved: %(days)d days changed.", len(outcome.days))
        answer = {"message": message % {"days": len(outcome.days)}, "warnings": outcome.warnings}
    except PortalError as refusal:
        answer, status = {"message": refusal.message, "cell": refusal.details}, refusal.http_status
    # They may have lost the right to see it.
    with suppress(PortalError):
        answer["data"] = _data(page, _month(page, page.month()))
    return JsonResponse(answer, status=status)


def _posted_cells(request: HttpRequest) -> list[editing.CellEdit]:
    try:
        return [editing.CellEdit(*cell) for cell in _CELLS.validate_json(request.body)]
    except ValidationError:
        raise PortalError(_("That did not work. Reload the page and try again.")) from None
