from collections.abc import Callable
from io import BytesIO
from typing import IO, Any, get_args

from csp.decorators import csp
from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from pydantic.alias_generators import to_snake

from attendance.leave.listing import BalanceSearch
from attendance.reports import payroll
from attendance.reports.analysis.measures import MEASURES
from attendance.reports.analysis.question import AnalysisQuestion, Grouping
from attendance.reports.analysis.service import analyze
from attendance.reports.analysis.workbook import write_analysis
from attendance.reports.months import FigureName, month_report, this_month
from attendance.reports.xlsx import as_download
from attendance.requests import attachments
from officeportal.core.adminbase import actor_of
from officeportal.core.context import session_or_token
from officeportal.core.database.heavy import taking_turns
from officeportal.core.errors import PortalError
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR, last_of_month, parse_date, parse_month

# A browser shows a picture on a page of its own making, which has inline styles.
_NOTHING_RUNS = {"default-src": "'none'", "style-src": "'unsafe-inline'", "frame-ancestors": "'none'", "sandbox": True}


class _Query(forms.Form):
    """Named as the arguments of attendanceReport are."""

    month = forms.CharField(required=False, max_length=100)
    department = forms.CharField(required=False, max_length=500)
    sortBy = forms.ChoiceField(required=False, choices=[(name, name) for name in get_args(FigureName)])
    atLeast = forms.FloatField(required=False)
    language = forms.CharField(required=False)


class _BalanceQuery(forms.Form):
    """Named as the arguments of getLeaveBalance are."""

    year = forms.IntegerField(required=False, min_value=FIRST_YEAR, max_value=LAST_YEAR)
    employeeId = forms.CharField(required=False, max_length=500)
    department = forms.CharField(required=False, max_length=500)
    everyone = forms.BooleanField(required=False)
    type = forms.CharField(required=False, max_length=500)
    atLeast = forms.FloatField(required=False)
    mostLeftFirst = forms.BooleanField(required=False)
    language = forms.CharField(required=False)


class _NamesField(forms.Field):
    """A parameter that may be repeated."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> tuple[str, ...]:
        return tuple(map(forms.CharField(max_length=500).clean, value or ()))


class _AnalysisQuery(forms.Form):
    """Named as the arguments of analyzeAttendance are."""

    figure = forms.ChoiceField(choices=[(name, name) for name in MEASURES])
    startDate = forms.CharField(required=False, max_length=100)
    endDate = forms.CharField(required=False, max_length=100)
    groupBy = forms.ChoiceField(required=False, choices=[(name, name) for name in get_args(Grouping)])
    employeeId = forms.CharField(required=False, max_length=500)
    departments = _NamesField(required=False)
    excludeDepartments = _NamesField(required=False)
    leaveType = forms.CharField(required=False, max_length=500)
    moreThan = forms.FloatField(required=False)
    atLeast = forms.FloatField(required=False)
    atMost = forms.FloatField(required=False)
    lessThan = forms.FloatField(required=False)
    lowestFirst = forms.BooleanField(required=False)
    language = forms.CharField(required=False)


@session_or_token
@require_safe
@never_cache
def payroll_sheet(request: HttpRequest) -> HttpResponse:
    return _download(request, _Query(request.GET), _write_report)


@session_or_token
@require_safe
@never_cache
def analysis_sheet(request: HttpRequest) -> HttpResponse:
    return _download(request, _AnalysisQuery(request.GET), _write_analysis)


@session_or_token
@require_safe
@never_cache
def balance_sheet(request: HttpRequest) -> HttpResponse:
    return _download(request, _BalanceQuery(request.GET), _write_balances)


def _download(
    request: HttpRequest, query: forms.Form, write: Callable[[User, dict[str, Any], IO[bytes]], str]
) -> HttpResponse:
    """`write` fills the file, and gives its name."""
    if not query.is_valid():
        return HttpResponse(query.errors.as_text(), "text/plain; charset=utf-8", status=400)
    language, file = query.cleaned_data.pop("language"), BytesIO()
    with translation.override(language if language in dict(settings.LANGUAGES) else translation.get_language()):
        try:
            name = write(actor_of(request), query.cleaned_data, file)
        except PortalError as refusal:
            return HttpResponse(refusal.message, "text/plain; charset=utf-8", status=refusal.http_status)
    return as_download(file, name)


def _write_balances(actor: User, query: dict[str, Any], file: IO[bytes]) -> str:
    search = BalanceSearch(
        actor=actor,
        year=query["year"] or this_month().year,
        employee=query["employeeId"],
        department=query["department"],
        everyone=query["everyone"],
        type=query["type"],
        at_least=query["atLeast"],
        most_left_first=query["mostLeftFirst"],
    )
    search.write_workbook(file)
    return _("leave-balances-%(year)d.xlsx") % {"year": search.year}


def _write_analysis(actor: User, query: dict[str, Any], file: IO[bytes]) -> str:
    given = {to_snake(name): value for name, value in query.items() if value != ""}
    given |= {name: parse_date(given[name]) for name in ("start_date", "end_date") if name in given}
    analysis = analyze(actor, AnalysisQuestion(**given))
    write_analysis(analysis, file)
    return f"{analysis.question.measure.title}_{analysis.first}_{analysis.last}.xlsx"


def _write_report(actor: User, query: dict[str, Any], file: IO[bytes]) -> str:
    report = month_report(
        actor,
        parse_month(query["month"]) if query["month"] else this_month(),
        department=query["department"],
        sort_by=query["sortBy"] or None,
        at_least=query["atLeast"],
    )
    with taking_turns(actor, len(report.rows) * last_of_month(report.month).day):
        payroll.write_workbook(report, file)
    return _("attendance-%(month)s.xlsx") % {"month": f"{report.month:%Y-%m}"}


@session_or_token
@require_safe
@never_cache
@csp(_NOTHING_RUNS)  # type: ignore[arg-type]
def attachment(request: HttpRequest, number: int) -> HttpResponse:
    try:
        file = attachments.fetch(actor_of(request), number)
    except PortalError:
        raise Http404 from None
    # A PDF may hold scripts, so it is saved and not shown at the portal's address.
    disposition = content_disposition_header(file.content_type == attachments.PDF, file.name)
    headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
    return HttpResponse(file.content, file.content_type, headers=headers)
