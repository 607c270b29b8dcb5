"""Sheets of attendance results. They list people's days as a rota does, and must never become one."""

import re
from collections.abc import Collection

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from attendance.rules.shifts import looks_like_hours
from officeportal.imports.reading.sheets import Sheet

_VERDICT = re.compile(
    "正常(?!班)|迟到|早退|缺卡|旷工|缺勤|未打卡|未到"
    r"|\b(normal|late|left early|absent|missing punch|present|upcoming)(,|$)",
    re.IGNORECASE,
)
_OF_RESULTS = re.compile("考勤(?![组号员])|出勤|打卡|刷卡|attendance(?! group)|time ?sheet", re.IGNORECASE)
_OF_A_ROTA = re.compile("排班|班表|值班|轮班|倒班|rota|roster|schedule|shift", re.IGNORECASE)
_ODD_MINUTE = re.compile(r":\d[1-46-9]")


def is_payroll_sheet(sheet: Sheet) -> bool:
    """The summary or the days of the portal's own workbook, in any language."""
    headings = set(next(sheet.lines())[1])
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            if headings >= {_("Employee ID"), _("Actual days"), _("Absent days"), _("Minutes left early")}:
                return True
    return False


def shows_results(titles: Collection[str], cells: Collection[str]) -> bool:
    """By a grid's titles, or by those of its cells that name no shift: verdicts, or the times of punches."""
    if any(map(_OF_RESULTS.search, titles)) and not any(map(_OF_A_ROTA.search, titles)):
        return True
    hours = list(filter(looks_like_hours, cells))
    return (
        any(map(_VERDICT.search, cells)) or sum(bool(_ODD_MINUTE.search(each)) for each in hours) > len(hours) / 2 > 1
    )
