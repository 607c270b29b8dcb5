"""The cells of the layouts Shifts and Groups."""

import re

from officeportal.core.notation import plain
from officeportal.imports.batch import Batch, RecordRow
from officeportal.imports.reading.headings import PERSON
from officeportal.imports.reading.tables import Row, Table
from officeportal.imports.reading.values import choice, day_count, whole_number, yes_or_no
from officeportal.imports.report import Place

SHIFT_COLUMNS = ("everySpan", "grace", "flex")
GROUP_COLUMNS = (
    *("pattern", "patternStart", "followsHolidays", "overtime", "hoursCycle"),
    *("seriousLateMinutes", "absentLateMinutes", "correctionsPerMonth", "correctionDays"),
)
_NO_LIMIT = re.compile("no limit|unlimited|不限制?|无限制?", re.IGNORECASE)
_OVERTIME = {
    "approval": "approval 按审批 审批 byApproval 以审批为准 按审批单 按申请",
    "punches": "punches 按打卡 打卡 byPunches punch 以打卡为准 按打卡时间",
}
_CYCLES = {
    "month": "month 月 monthly eachMonth 每月 按月 月度",
    "quarter": "quarter 季 quarterly eachQuarter 每季 每季度 按季 按季度 季度",
    "year": "year 年 yearly annual annually eachYear 每年 按年 年度",
    "": "no 否 none 标准工时",
}


def lists_no_people(table: Table) -> bool:
    return not any(map(table.has, PERSON))


def may_be_groups(table: Table) -> bool:
    """The one column that it needs could as well be a title, or head a table of totals."""
    if not lists_no_people(table):
        return False
    if any(map(table.has, GROUP_COLUMNS)):
        return True
    return table.has("group") and all(sum(map(bool, cells)) == 1 for _number, cells in table.sheet.lines())


def _minutes(text: str) -> int:
    return whole_number(re.sub(r"(?i)(?<=\d) ?(分钟?|min(ute)?s?)$", "", plain(text)))


def _most_times(text: str) -> int | None:
    return None if _NO_LIMIT.fullmatch(plain(text)) else whole_number(re.sub(r"(?i) ?(次|times?)$", "", plain(text)))


def _most_days(text: str) -> int | None:
    return None if _NO_LIMIT.fullmatch(plain(text)) else whole_number(str(day_count(text.removesuffix("内"))))


def shift_row(batch: Batch, place: Place, row: Row) -> None:
    values = row.filled(
        {
            "hours": ("hours", str),
            "everySpan": ("every_span", yes_or_no),
            "grace": ("grace_minutes", _minutes),
            "flex": ("flex_minutes", _minutes),
        }
    )
    batch.shifts.append(RecordRow(place, plain(row.required("shift")), values))


def _pattern(text: str) -> str:
    """A cell may have a line for each week."""
    return re.sub(r"[|｜]?\s*\n\s*[|｜]?", "|", text)


def group_row(batch: Batch, place: Place, row: Row) -> None:
    values = row.filled(
        {
            "pattern": ("pattern", _pattern),
            "patternStart": ("pattern_start", row.table.dates.day),
            "followsHolidays": ("follows_holidays", yes_or_no),
            "overtime": ("overtime", lambda text: choice(text, _OVERTIME)),
            "hoursCycle": ("hours_cycle", lambda text: choice(text, _CYCLES)),
            "seriousLateMinutes": ("serious_late_minutes", _minutes),
            "absentLateMinutes": ("absent_late_minutes", _minutes),
            "correctionsPerMonth": ("corrections_per_month", _most_times),
            "correctionDays": ("correction_days", _most_days),
        }
    )
    batch.groups.append(RecordRow(place, plain(row.required("group")), values))
