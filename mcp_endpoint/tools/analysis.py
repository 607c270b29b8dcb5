"""The tool for rankings, comparisons and trends of attendance."""

import datetime
from typing import Annotated, Any, Self

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from pydantic import Field, PlainSerializer, WithJsonSchema

from attendance.reports.analysis.measures import UNIT_NAMES, MeasureName, Unit
from attendance.reports.analysis.question import AnalysisQuestion, Grouping
from attendance.reports.analysis.service import Analysis, AnalysisRow, analyze
from attendance.reports.analysis.workbook import analysis_url
from mcp_endpoint.fields import Date, EmployeeId, Limit, Offset, Page, Result, Text, json_number
from mcp_endpoint.registry import tool

_RANKING_PAGE = 50

Threshold = Annotated[float, Field(allow_inf_nan=False)]
Value = Annotated[float, PlainSerializer(json_number, return_type=Any), WithJsonSchema({"type": "number"})]


class AnalysisItem(Result):
    id: str
    label: str
    value: Value


class AttendanceAnalysis(Page[AnalysisItem]):
    overall: Annotated[Value | None, Field(description="Over all `total` items. Null for a rate with no work day")]
    scope: str
    download_url: str
    figure: str
    figure_name: str
    unit: Unit
    unit_name: str
    group_by: Grouping
    start_date: datetime.date
    end_date: datetime.date
    people: Annotated[int, Field(description="How many are covered, before any threshold")]
    warnings: list[str]

    @classmethod
    def showing(cls, analysis: Analysis, limit: int | None = None, offset: int = 0) -> Self:
        """With no limit, a trend is whole: its first 50 days would draw another line."""
        question = analysis.question
        end = offset + (limit or (len(analysis.rows) if question.is_trend else _RANKING_PAGE))
        page = analysis.rows[offset:end]
        ties = _ties(page[-1], analysis.rows[end:]) if limit and page and not question.is_trend else []
        return cls(
            items=[AnalysisItem.model_validate(row) for row in page],
            total=len(analysis.rows),
            overall=analysis.overall,
            scope=analysis.scope,
            download_url=analysis_url(analysis),
            figure=question.figure,
            figure_name=analysis.figure_name,
            unit=question.unit,
            unit_name=str(UNIT_NAMES[question.unit]),
            group_by=question.group_by,
            start_date=analysis.first,
            end_date=analysis.last,
            people=analysis.people,
            warnings=[*ties, *analysis.warnings],
        )


@tool(_("Analyse attendance"))
def analyze_attendance(
    actor: User,
    figure: MeasureName,
    start_date: Date | None = None,
    end_date: Date | None = None,
    group_by: Grouping = "employee",
    employee_id: EmployeeId | None = None,
    departments: list[Text] | None = None,
    exclude_departments: list[Text] | None = None,
    leave_type: Text | None = None,
    more_than: Threshold | None = None,
    at_least: Threshold | None = None,
    at_most: Threshold | None = None,
    less_than: Threshold | None = None,
    lowest_first: bool = False,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> AttendanceAnalysis:
    """Rank, compare or trend one figure over any dates (default: this month). Rates are 0-1. State its scope."""
    question = AnalysisQuestion(
        figure,
        start_date,
        end_date,
        group_by,
        employee_id,
        tuple(departments or ()),
        tuple(exclude_departments or ()),
        leave_type,
        more_than,
        at_least,
        at_most,
        less_than,
        lowest_first,
    )
    return AttendanceAnalysis.showing(analyze(actor, question), limit, offset)


def _ties(last: AnalysisRow, rest: list[AnalysisRow]) -> list[str]:
    """Without this, “the top three” would pass over a fourth who is level with the third."""
    count = sum(row.value == last.value for row in rest)
    message = ngettext(
        "%(count)d more has the same value as the last one listed.",
        "%(count)d more have the same value as the last one listed.",
        count,
    )
    return [message % {"count": count}] if count else []
