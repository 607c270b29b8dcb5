"""/overview/: today, this month and the year, for HR and managers. Each part loads apart, since each may be slow."""

from dateutil.relativedelta import relativedelta
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.reports.analysis.measures import MEASURES, MeasureName
from attendance.reports.analysis.question import AnalysisQuestion
from attendance.reports.analysis.service import analyze, analyze_together, person_days
from attendance.reports.months import this_month
from mcp_endpoint.tools.analysis import AttendanceAnalysis
from officeportal.core.errors import PortalError
from officeportal.pages.context import PageContext, explain, page_view

_EXCEPTIONS: tuple[MeasureName, ...] = ("lateTimes", "earlyLeaveTimes", "missingPunches", "absentDays")
_MOST_RANKED = 5
# Several seconds of work, which opening the page should not start unasked.
_MOST_UNASKED_PERSON_DAYS = 500_000


def _begin(page: PageContext) -> tuple[str, ...]:
    """The department asked for, if any."""
    if not page.has_team:
        raise PortalError(_("The overview is for HR and managers."), "forbidden")
    department = page.department(timezone.localdate())
    return (department,) if department else ()


@page_view("pages/overview/index.html")
def index(page: PageContext) -> None:
    _begin(page)
    titles = _("Today's presence"), _("This month's exceptions"), _("A year's trend")
    page.show(parts=list(zip(titles, ("overview-today", "overview-month", "overview-trend"), strict=True)))


@page_view("pages/overview/today.html")
def today(page: PageContext) -> None:
    tiles: dict[MeasureName, tuple[str, str]] = {
        "workDays": (_("With a work day"), ""),
        "actualDays": (_("Attended"), "success"),
        "lateTimes": (_("Came late"), "warning"),
        "leaveDays": (_("On leave"), "info"),
        "absentDays": (_("Were absent"), "danger"),
    }
    day, departments = timezone.localdate(), _begin(page)
    questions = [AnalysisQuestion(name, day, day, departments=departments, more_than=0) for name in tiles]
    answers = zip(tiles.values(), analyze_together(page.actor, questions), strict=True)
    page.show(counts=[(title, len(analysis.rows), tone) for (title, tone), analysis in answers])


@page_view("pages/overview/month.html")
def month(page: PageContext) -> None:
    departments = _begin(page)
    questions = [AnalysisQuestion(name, departments=departments, more_than=0) for name in _EXCEPTIONS]
    analyses = analyze_together(page.actor, questions)
    rankings = [AttendanceAnalysis.showing(each, _MOST_RANKED).model_dump(mode="json") for each in analyses]
    page.show(rankings=rankings, result={"warnings": analyses[0].warnings})


@page_view("pages/overview/trend.html")
def trend(page: PageContext) -> None:
    figure = page.asked_choice("figure", tuple(MEASURES)) or "attendanceRate"
    page.show(figure=figure, figures=[(name, measure.title) for name, measure in MEASURES.items()])
    first = this_month() - relativedelta(months=11)
    question = AnalysisQuestion(figure, first, group_by="month", departments=_begin(page))
    try:
        if page.asked("wait") or person_days(page.actor, question) <= _MOST_UNASKED_PERSON_DAYS:
            page.show(result=AttendanceAnalysis.showing(analyze(page.actor, question)))
    except PortalError as refusal:
        if refusal.kind == "forbidden":
            raise
        # The choice of figure stays, since another may have an answer.
        page.show(cause=explain(refusal))
