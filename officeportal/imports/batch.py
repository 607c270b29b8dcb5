"""The facts read from a file. People, shifts and types are still as the file names them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from attendance.models import Punch
from attendance.rules.groups import NoShift
from officeportal.core.errors import PortalError
from officeportal.core.notation import format_moment
from officeportal.imports.reading.tables import Row, Table
from officeportal.imports.report import ImportReport, Place

STAGES = {"reading": gettext_lazy("Reading the file…"), "storing": gettext_lazy("Checking and storing…")}
# Hears the stage and the share of it that is done.
Progress = Callable[[str, float], None]
_ROWS_PER_REPORT = 2000


class Who(NamedTuple):
    """`reference` is the ID, clock number or account, as `by` says."""

    reference: str
    by: Literal["id", "clock", "account"] = "id"
    name: str = ""
    may_be_new: bool = True


# A million rows name the same few people, who then share one object each.
who = lru_cache(maxsize=50_000)(Who)


class NamedShift(NamedTuple):
    """An export's shift. It does not state the rules, and may leave out the break."""

    name: str
    hours: str


class RosterRow(NamedTuple):
    place: Place
    code: str
    values: dict[str, Any]
    department: str = ""
    manager: str = ""
    shift: str = ""
    group: str = ""
    effective: date | None = None
    # The fields whose heading may mean something else. They fill gaps only.
    loose: frozenset[str] = frozenset()


@dataclass
class VendorAccount:
    """Someone whom an export or a clock's report lists."""

    place: Place
    code: str
    name: str
    department: str
    has_left: bool
    # False for someone whom only approvals name. They are added only on request.
    is_listed: bool = True


class RotaRow(NamedTuple):
    place: Place
    who: Who
    day: date
    shift: str | NamedShift | NoShift | None


class GroupDay(NamedTuple):
    """The group in which an export lists someone on a date. Empty for none."""

    place: Place
    who: Who
    day: date
    group: str
    # Whether the day has a shift, rest or free hours, and is not just blank.
    is_stated: bool


class PunchRow(NamedTuple):
    place: Place
    who: Who
    moment: datetime


class RequestRow(NamedTuple):
    place: Place
    who: Who
    type: str
    start: date | datetime
    end: date | datetime | None
    start_half: str = ""
    end_half: str = ""
    status: str = "approved"
    compensation: str | None = None
    reason: str = ""
    # Set by an export, whose leave types are added if they are missing.
    unit: str = ""


@dataclass
class Approval:
    """One of DingTalk's, for one person. `number` is empty if the file has lost it."""

    request: RequestRow
    number: str
    # The length that it states, if it is overtime.
    hours: Decimal | None
    # It is cancelled, and its result says that it had been approved.
    was_approved: bool = False
    # The hours of each day in its 明细, and why one of those could not be read.
    days: dict[date | datetime, Decimal] = field(default_factory=dict)
    fault: str = ""

    @property
    def place(self) -> Place:
        return self.request.place

    @property
    def who(self) -> Who:
        return self.request.who


class BalanceRow(NamedTuple):
    place: Place
    who: Who
    type: str
    year: int
    remaining: Decimal


class RecordRow(NamedTuple):
    """A shift, a group or a room, and the values of its cells that are not blank."""

    place: Place
    key: str
    values: dict[str, Any]


class FlowRow(NamedTuple):
    place: Place
    type: str
    over_days: Decimal
    department: str
    steps: str
    # None if the file has no such column.
    cc: str | None


@dataclass
class Batch:
    report: ImportReport
    progress: Progress
    height: int
    shifts: list[RecordRow] = field(default_factory=list)
    groups: list[RecordRow] = field(default_factory=list)
    roster: list[RosterRow] = field(default_factory=list)
    accounts: dict[str, VendorAccount] = field(default_factory=dict)
    # The people of a clock's report.
    enrolled: dict[Who, VendorAccount] = field(default_factory=dict)
    rota: list[RotaRow] = field(default_factory=list)
    group_days: list[GroupDay] = field(default_factory=list)
    punches: list[PunchRow] = field(default_factory=list)
    requests: list[RequestRow] = field(default_factory=list)
    approvals: list[Approval] = field(default_factory=list)
    balances: list[BalanceRow] = field(default_factory=list)
    rooms: list[RecordRow] = field(default_factory=list)
    source: Punch.Source = Punch.Source.IMPORT
    flows: list[FlowRow] = field(default_factory=list)
    _now: datetime = field(default_factory=timezone.localtime)
    _rows_read: int = 0

    @property
    def has_report(self) -> bool:
        """Whether it holds DingTalk's or WeCom's report of days."""
        return any(account.is_listed for account in self.accounts.values())

    def read(self, table: Table, read_row: Callable[[Place, Row], object]) -> None:
        """A row that `read_row` refuses is skipped."""
        for row in table.rows():
            place = Place(table.sheet.name, row.number)
            try:
                row.check_width()
                read_row(place, row)
            except PortalError as refusal:
                self.report.skip(place, refusal.message)
            self.count_row()

    def count_row(self) -> None:
        self._rows_read += 1
        if self._rows_read % _ROWS_PER_REPORT == 0:
            self.progress("reading", min(self._rows_read / self.height, 1))

    def add_punch(self, place: Place, person: Who, moment: datetime) -> None:
        # The service refuses it too, but only after a missing person has been added for it.
        if moment > self._now:
            raise PortalError(_("%(time)s is in the future.") % {"time": format_moment(moment)})
        self.punches.append(PunchRow(place, person, moment))
