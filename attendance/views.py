from io import BytesIO
from typing import Any, get_args

from csp.decorators import csp
from django import forms
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from attendance.reports import payroll
from attendance.reports.months import FigureName, month_report, this_month
from attendance.reports.xlsx import CONTENT_TYPE
from attendance.requests import attachments
from officeportal.core.adminbase import actor_of
from officeportal.core.context import session_or_token
from officeportal.core.database.heavy import taking_turns
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month, parse_month

# A browser shows a picture on a page of its own making, which has inline styles.
_NOTHING_RUNS = {"default-src": "'none'", "style-src": "'unsafe-inline'", "frame-ancestors": "'none'", "sandbox": True}


class _Query(forms.Form):
    """Named as the arguments of attendanceReport are."""

    month = forms.CharField(required=False, max_length=100)
    department = forms.CharField(required=False, max_length=500)
    sortBy = forms.ChoiceField(required=False, choices=[(name, name) for name in get_args(FigureName)])
    atLeast = forms.FloatField(required=False)
    language = forms.CharField(required=False)


@session_or_token
@require_safe
@never_cache
def payroll_sheet(request: HttpRequest) -> HttpResponse:
    query = _Query(request.GET)
    if not query.is_valid():
        return HttpResponse(query.errors.as_text(), "text/plain; charset=utf-8", status=400)
    language = query.cleaned_data["language"]
    with translation.override(language if language in dict(settings.LANGUAGES) else translation.get_language()):
        try:
            return _download(request, query.cleaned_data)
        except PortalError as refusal:
            return HttpResponse(refusal.message, "text/plain; charset=utf-8", status=refusal.http_status)


def _download(request: HttpRequest, query: dict[str, Any]) -> HttpResponse:
    report = month_report(
        actor_of(request),
        parse_month(query["month"]) if query["month"] else this_month(),
        department=query["department"],
        sort_by=query["sortBy"] or None,
        at_least=query["atLeast"],
    )
    file = BytesIO()
    with taking_turns(actor_of(request), len(report.rows) * last_of_month(report.month).day):
        payroll.write_workbook(report, file)
    name = _("attendance-%(month)s.xlsx") % {"month": f"{report.month:%Y-%m}"}
    return HttpResponse(
        file.getvalue(), CONTENT_TYPE, headers={"Content-Disposition": content_disposition_header(True, name)}
    )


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
