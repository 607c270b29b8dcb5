"""An analysis as a spreadsheet, and the link to it."""

from dataclasses import asdict, replace
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from pydantic.alias_generators import to_camel

from attendance.reports.analysis.measures import UNIT_NAMES
from attendance.reports.analysis.service import Analysis
from attendance.reports.months import link_to
from attendance.reports.xlsx import Worksheet, write_tables


def analysis_url(analysis: Analysis) -> str:
    """It names its dates, so that it means the same next month."""
    asked = asdict(replace(analysis.question, start_date=analysis.first, end_date=analysis.last))
    return link_to("analysis-sheet", {to_camel(name): value for name, value in asked.items() if value is not False})


def write_analysis(analysis: Analysis, file: IO[bytes]) -> None:
    question = analysis.question
    names = {
        "employee": [(_("Employee ID"), 12), (pgettext("person", "Name"), 16)],
        "department": [(_("Department"), 30)],
        "group": [(_("Attendance group"), 20)],
        "month": [(_("Month"), 12)],
        "day": [(_("Date"), 12)],
    }[question.group_by]
    values = Worksheet(
        pgettext("sheet", "Analysis"),
        [*names, (analysis.figure_name, 20)],
        (row[-len(names) - 1 :] for row in analysis.rows),
    )
    # Apart, so that sorting and summing the values take in nothing else.
    about = Worksheet(
        pgettext("sheet", "Scope"),
        [(pgettext("scope", "Item"), 16), (pgettext("scope", "Value"), 100)],
        [
            (pgettext("sheet", "Scope"), analysis.scope),
            (pgettext("scope", "Unit"), str(UNIT_NAMES[question.unit])),
            (_("Overall"), analysis.overall),
            (_("People covered"), analysis.people),
            *((pgettext("scope", "Warning"), warning) for warning in analysis.warnings),
        ],
    )
    write_tables([values, about], file)
