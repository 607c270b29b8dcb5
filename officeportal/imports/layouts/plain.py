"""The layouts that people keep by hand: a header, then one record a row."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from attendance.rules.groups import read_day
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain
from officeportal.imports.batch import BalanceRow, Batch, RecordRow, RequestRow, RosterRow, RotaRow, Who, who
from officeportal.imports.layouts import flows, rosters, schedules
from officeportal.imports.reading.dates import is_clock
from officeportal.imports.reading.headings import PERSON, title_of
from officeportal.imports.reading.sheets import DateCell
from officeportal.imports.reading.tables import Row, Table
from officeportal.imports.reading.values import choice, identifier, number, whole_number, yes_or_no
from officeportal.imports.report import Place

_STATUSES = {
    "approved": "approved 已通过 通过 已批准 批准 同意 已同意 审批通过 已审批",
    "pending": "pending 待审批 审批中 待审核 待批准 待处理",
    "rejected": "rejected 已拒绝 拒绝 已驳回 驳回 未通过 不同意 审批拒绝 declined",
    "cancelled": "cancelled 已撤销 撤销 已取消 取消 已撤回 撤回 canceled withdrawn",
}
_COMPENSATIONS = {"pay": "pay 加班费 转加班费 paid 付薪 计薪", "timeOff": "timeOff 调休 转调休 inLieu"}
_HALVES = {"am": "am 上午", "pm": "pm 下午"}


def person_of(row: Row) -> Who:
    if code := row["employeeId"] or row["userId"]:
        return who(identifier(code), "id", row["name"])
    if clock_id := row["clockId"]:
        return who(identifier(clock_id), "clock", row["name"])
    return who(row["name"] or row.required("employeeId"), "id", "", False)


def _years(text: str) -> Decimal:
    return round(number(text), 2)


def _roster_row(batch: Batch, place: Place, row: Row) -> None:
    day = row.table.dates.day
    readers: dict[str, tuple[str, Callable[[str], Any]]] = {
        "name": ("name", lambda text: " ".join(text.split())),
        "hireDate": ("hire_date", day),
        "startDate": ("hire_date", day),
        "endDate": ("end_date", day),
        "clockId": ("clock_id", identifier),
        "priorYears": ("prior_years", _years),
        "email": ("email", plain),
        "exempt": ("exempt", yes_or_no),
        "position": ("position", plain),
        "staffType": ("staff_type", plain),
        "site": ("site", plain),
    }
    # Rosters also say 已转正 or 试用中 there.
    if any(map(str.isdigit, row["probationEnd"])):
        readers["probationEnd"] = ("probation_end", day)
    elif row["probationEnd"]:
        reason = _("%(column)s was not set, though the rest of the row was: “%(text)s” is not a date.")
        batch.report.skip(place, reason % {"column": title_of("probationEnd"), "text": row["probationEnd"]})
    code, values = identifier(row.required("employeeId")), row.filled(readers)
    effective = day(row["effectiveDate"]) if row["effectiveDate"] else None
    manager = identifier(row["managerId"])
    loose = frozenset(readers[column][0] for column in rosters.loose_columns(row.table))
    batch.roster.append(
        RosterRow(place, code, values, row["department"], manager, row["shift"], plain(row["group"]), effective, loose)
    )


def _rota_row(batch: Batch, place: Place, row: Row) -> None:
    day = row.table.dates.day(row.required("date"))
    batch.rota.append(RotaRow(place, person_of(row), day, read_day(row.required("shift"))))


def _punch_row(batch: Batch, place: Place, row: Row) -> None:
    dates, text = row.table.dates, row.required("time")
    if row.table.has("date") and is_clock(text):
        moment = dates.at(dates.day(row.required("date")), text)
    elif isinstance(text, DateCell) and row.table.has_times:
        moment = dates.at(dates.day(text), "00:00")
    elif ":" in text[:3] and is_clock(text):
        raise PortalError(_("“%(text)s” has no date. Add a date column, or write YYYY-MM-DD HH:MM.") % {"text": text})
    else:
        moment = dates.moment(text)
    batch.add_punch(place, person_of(row), moment)


def request_edge(row: Row, text: str, day_text: str) -> tuple[date | datetime | None, str]:
    """A date, a moment, or a date with 上午 or 下午; in one cell, or with the date in another."""
    dates = row.table.dates
    if day_text and (not text or is_clock(text) or text in ("上午", "下午")):
        text = f"{dates.day(day_text)} {text}" if text else day_text
    if text.endswith(("上午", "下午")) and ":" not in text:
        return dates.day(text[:-2]), choice(text[-2:], _HALVES)
    return dates.day_or_moment(text) if text else None, ""


def _request_row(batch: Batch, place: Place, row: Row) -> None:
    first_day = row["startDate"] or row["date"]
    end_text, last_day = row["end"], row["lastDate"] or row["endDate"]
    start, start_half = request_edge(row, row["start"] if first_day else row.required("start"), first_day)
    assert start
    end, end_half = request_edge(row, end_text, last_day or (f"{start:%Y-%m-%d}" if end_text else ""))
    if isinstance(start, datetime) and isinstance(end, datetime):
        if end < start and not last_day and is_clock(end_text):
            end += timedelta(days=1)
        elif start == end and start.time() == time() and row["type"].casefold() not in ("correction", "补卡"):
            start, end = start.date(), None
    if row["half"]:
        start_half = end_half = choice(row["half"], _HALVES)
    status = choice(row["status"] or "approved", _STATUSES)
    compensation = choice(row["compensation"], _COMPENSATIONS) if row["compensation"] else None
    kind = row.required("type")
    batch.requests.append(
        RequestRow(place, person_of(row), kind, start, end, start_half, end_half, status, compensation, row["reason"])
    )


def _balance_row(batch: Batch, place: Place, row: Row) -> None:
    year, remaining = whole_number(row.required("year")), round(number(row.required("remaining")), 2)
    batch.balances.append(BalanceRow(place, person_of(row), row.required("type"), year, remaining))


def _room_row(batch: Batch, place: Place, row: Row) -> None:
    values = row.filled(
        {"name": ("name", str), "capacity": ("capacity", whole_number), "equipment": ("equipment", str)}
    )
    batch.rooms.append(RecordRow(place, identifier(row.required("roomId")), values))


@dataclass(frozen=True)
class Layout:
    name: str
    # One column of each group must be there. The first is the one that messages name.
    required: tuple[tuple[str, ...], ...]
    optional: tuple[str, ...]
    read_row: Callable[[Batch, Place, Row], None]
    blank_keeps_old: bool = False
    # The columns that, in this table, are not what their heading suggests.
    misleading: Callable[[Table], Collection[str]] = lambda table: ()
    # False where the table's other columns rule the layout out.
    suits: Callable[[Table], bool] = lambda table: True

    def missing(self, table: Table) -> list[str]:
        return [group[0] for group in self.required if not any(map(table.has, group))]

    def columns(self, table: Table) -> list[str]:
        known = (column for group in (*self.required, self.optional) for column in group)
        misleading = self.misleading(table)
        return [column for column in known if table.has(column) and column not in misleading]


_ROSTER_COLUMNS = (
    *("department", "hireDate", "startDate", "endDate", "managerId", "shift"),
    *("clockId", "priorYears", "email", "exempt", "effectiveDate"),
    *rosters.OF_ANY_LIST,
)
_REQUEST_COLUMNS = ("end", "lastDate", "endDate", "half", "status", "compensation", "reason", "department")
ROSTER = Layout(
    "roster",
    (("employeeId",), ("name",)),
    _ROSTER_COLUMNS,
    _roster_row,
    blank_keeps_old=True,
    misleading=rosters.columns_of_something_else,
    suits=rosters.may_be_roster,
)
# Where a header suits several equally well, the first wins.
LAYOUTS = (
    Layout("balances", (PERSON, ("type",), ("year",), ("remaining",)), ("department",), _balance_row),
    Layout("requests", (PERSON, ("type",), ("start", "startDate", "date")), _REQUEST_COLUMNS, _request_row),
    Layout("punches", (PERSON, ("time",)), ("date", "department", "shift"), _punch_row),
    Layout("rota", (PERSON, ("date",), ("shift",)), ("department",), _rota_row),
    Layout("rooms", (("roomId",), ("capacity",)), ("name", "equipment"), _room_row, blank_keeps_old=True),
    ROSTER,
    Layout(
        "shifts",
        (("shift",), ("hours", *schedules.SHIFT_COLUMNS)),
        (),
        schedules.shift_row,
        suits=schedules.lists_no_people,
    ),
    Layout("groups", (("group",),), schedules.GROUP_COLUMNS, schedules.group_row, suits=schedules.may_be_groups),
    Layout("flows", (("type",), ("steps",)), flows.FLOW_COLUMNS, flows.flow_row, suits=flows.may_be_flows),
)
