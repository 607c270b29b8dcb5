"""The reports that DingTalk and WeCom export. Their verdicts are never read, only the facts behind them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils.translation import gettext as _

from attendance.models import Punch
from attendance.rules.claims import OVERTIME
from officeportal.core.notation import parse_date, plain
from officeportal.imports.batch import Batch, GroupDay, NamedShift, RequestRow, RotaRow, VendorAccount, Who, who
from officeportal.imports.layouts import approvals, timetables
from officeportal.imports.reading.tables import Row, Table
from officeportal.imports.reading.values import identifier, means_no_group
from officeportal.imports.report import Place

_LEAVER = re.compile(r"\s*[(（]已?(?:离职|删除|退出)[)）]$")
_LONGEST_GROUP_NAME = 100
_VOID = "打卡无效"
_DAILY_PUNCH = re.compile(r"[上下]班\d打卡时间")
_CLOCK = re.compile(r"(?:次日 ?)?\d\d?:\d\d(?::\d\d)?")


@dataclass(frozen=True)
class Vendor:
    name: str
    source: Punch.Source
    account_heading: str
    department_separator: str

    def department(self, cell: str) -> str:
        """The first, for someone who is in several."""
        first = re.split("[\n,，;；]", cell)[0]
        return "/".join(plain(name).replace("/", "·") for name in first.split(self.department_separator))


DINGTALK = Vendor("dingtalk", Punch.Source.DINGTALK, "userid", "-")
VENDORS = (DINGTALK, Vendor("wecom", Punch.Source.WECOM, "账号", "/"))


def without_leaver_mark(name: str) -> str:
    return _LEAVER.sub("", name)


def vendor_of(table: Table) -> Vendor | None:
    """A roster or rota kept by hand may have an account or a group, but never the report's own columns too."""
    marks = (table.has("group"), table.has("approvals"), table.has("result"), table.has("actualTime"))
    if not (table.has("name", "userId") and any(marks)) or table.has("hireDate"):
        return None
    heading = plain(table.headings[table.columns["userId"]]).casefold().replace("帐", "账")
    return next((vendor for vendor in VENDORS if vendor.account_heading in heading.replace(" ", "")), None)


def read_export(batch: Batch, vendor: Vendor, tables: list[Table]) -> None:
    batch.source = vendor.source
    for table in tables:
        # WeCom's daily sheet calls its date column “time”.
        if "时间" in table.headings:
            table.columns.setdefault("date", table.headings.index("时间"))
        # Without its merged cells, a header's row of days looks like a person with no name.
        if (first := next(table.rows(), None)) and not any(first.cells[: table.columns["userId"] + 1]):
            table.header_row = first.number
    export = _Export(batch, vendor, has_punch_sheet=any(map(_lists_punches, tables)))
    for table in tables:
        batch.read(table, export.reader_for(table))
    export.finish()
    if not (batch.rota or batch.punches):
        batch.report.notes.append(_("Only people were read. Export the daily sheet and the raw punches as well."))


def _lists_punches(table: Table) -> bool:
    return table.has("date", "actualTime") or table.has("date", "time", "result")


class _Export:
    def __init__(self, batch: Batch, vendor: Vendor, *, has_punch_sheet: bool) -> None:
        self._batch, self._vendor, self._has_punch_sheet = batch, vendor, has_punch_sheet
        # A request is repeated on each day that it covers.
        self._requests: dict[tuple[object, ...], RequestRow] = {}
        self._starting_next_day: list[RotaRow] = []
        self._void_punches = 0

    def reader_for(self, table: Table) -> Callable[[Place, Row], object]:
        if _lists_punches(table):
            return self._punch
        return self._day if table.has("date") else self._person

    def _person(self, place: Place, row: Row) -> Who:
        code = identifier(row["employeeId"])
        key = identifier(row["userId"]) or code or row.required("userId")
        if key not in self._batch.accounts:
            name, department = row.required("name"), self._vendor.department(row["department"])
            self._batch.accounts[key] = VendorAccount(
                place, code, without_leaver_mark(name), department, has_left=bool(_LEAVER.search(name))
            )
        # Not every sheet has the employee ID.
        self._batch.accounts[key].code = self._batch.accounts[key].code or code
        return who(key, "account")

    def _punch(self, place: Place, row: Row) -> None:
        person, dates = self._person(place, row), row.table.dates
        text = row["actualTime" if row.table.has("actualTime") else "time"]
        if row["result"].startswith(_VOID):
            self._void_punches += 1
        elif clock := _CLOCK.match(text):
            self._batch.add_punch(place, person, dates.at(_day_of(row), clock[0]))
        elif any(map(str.isdigit, text)):
            self._batch.add_punch(place, person, dates.moment(text))

    def _day(self, place: Place, row: Row) -> None:
        """A fault in one part of a day does not lose the others."""
        person, day = self._person(place, row), _day_of(row)
        if row.table.has("shift"):
            with self._batch.report.skipping(place):
                self._shift(place, person, day, row)
                if row.table.has("group"):
                    self._group(place, person, day, row)
        for text in approvals.split(row["approvals"]):
            with self._batch.report.skipping(place):
                self._request(approvals.read(place, person, day, text), row)
        if not self._has_punch_sheet:
            for clock in _daily_clocks(row):
                self._batch.add_punch(place, person, row.table.dates.at(day, clock))

    def _shift(self, place: Place, person: Who, day: date, row: Row) -> None:
        timetable = timetables.read(row["shift"])
        if not isinstance(timetable, timetables.ShiftCell):
            self._batch.rota.append(RotaRow(place, person, day, timetable))
            return
        shift = NamedShift(timetable.name or row["group"] or self._vendor.name, timetable.hours)
        if timetable.starts_next_day:
            self._starting_next_day.append(RotaRow(place, person, day + timedelta(days=1), shift))
        self._batch.rota.append(RotaRow(place, person, day, None if timetable.starts_next_day else shift))

    def _group(self, place: Place, person: Who, day: date, row: Row) -> None:
        name = "" if means_no_group(row["group"]) else plain(row["group"])[:_LONGEST_GROUP_NAME].strip()
        self._batch.group_days.append(GroupDay(place, person, day, name, is_stated=bool(row["shift"])))

    def _request(self, request: RequestRow, row: Row) -> None:
        key = (request.who, request.type, request.start, request.end, request.start_half, request.end_half)
        if request.type == OVERTIME and _earns_time_off(row):
            self._requests[key] = request._replace(compensation="timeOff")
        self._requests.setdefault(key, request)

    def finish(self) -> None:
        self._batch.requests += self._requests.values()
        self._batch.rota += self._starting_next_day
        if self._void_punches:
            self._batch.report.notes.append(
                _("Punches that the export marks as void were left out: %(count)d.") % {"count": self._void_punches}
            )


def _day_of(row: Row) -> date:
    """DingTalk writes 26-05-01 星期五."""
    text = row.required("date")
    if short := re.match(r"\d\d-\d\d-\d\d(?!\d)", text):
        return parse_date(f"20{short[0]}")
    return row.table.dates.day(text)


def _daily_clocks(row: Row) -> list[str]:
    cells = [cell for heading, cell in zip(row.table.headings, row.cells, strict=False) if _DAILY_PUNCH.match(heading)]
    return _CLOCK.findall(" ".join([row["allTimes"], *cells]))


def _earns_time_off(row: Row) -> bool:
    return any(
        re.search("(转|计为)调休", heading) and re.search("[1-9]", cell)
        for heading, cell in zip(row.table.headings, row.cells, strict=False)
    )
