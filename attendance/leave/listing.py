"""Many people's leave balances: narrowed, ranked, and as a workbook."""

from dataclasses import dataclass
from functools import cached_property
from typing import IO

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.leave.balances import Account, account_holders, load_accounts, page_of_accounts, types_with_balance
from attendance.leave.types import RequestTypes
from attendance.models import LeaveType
from attendance.reports.months import link_to
from attendance.reports.payroll import person_cells, person_columns
from attendance.reports.xlsx import Cell, Worksheet, write_tables
from attendance.rules.figures import rounded
from attendance.rules.ledger import total
from officeportal.company.models import Employee
from officeportal.core.database.heavy import taking_turns

# Someone's accounts are about as much work as this many of their days in a report.
_DAYS_A_PERSON = 10


@dataclass(frozen=True, kw_only=True)
class BalanceSearch:
    actor: User
    year: int
    employee: str | None = None
    department: str | None = None
    everyone: bool = False
    type: str | None = None
    at_least: float | None = None
    most_left_first: bool = False

    @cached_property
    def _leave_types(self) -> list[LeaveType]:
        return [RequestTypes().with_balance(self.type)] if self.type else types_with_balance()

    @property
    def _compares(self) -> bool:
        return self.at_least is not None or self.most_left_first

    @property
    def warnings(self) -> list[str]:
        if self._compares and len(self._leave_types) > 1:
            return [_("Each type of leave is compared on its own, in its own days or hours. Name a type to see one.")]
        return []

    def page(self, limit: int, offset: int) -> tuple[list[Account], int]:
        """With how many there are in all."""
        if not self._compares:
            return page_of_accounts(self._people(), self._leave_types, self.year, limit, offset)
        accounts = self.accounts()
        return accounts[offset : offset + limit], len(accounts)

    def accounts(self) -> list[Account]:
        """By person or, if ranked, one type after the other, so that days never stand among hours."""
        people, today = list(self._people()), timezone.localdate()
        with taking_turns(self.actor, len(people) * _DAYS_A_PERSON):
            accounts = load_accounts(people, self._leave_types, [self.year]).values()
            rows = [(each, each.ledger(self.year).left(today)) for each in accounts]
        if self.most_left_first:
            rows.sort(key=lambda row: (self._leave_types.index(row[0].leave_type), -row[1]))
        return [account for account, left in rows if self.at_least is None or rounded(left) >= self.at_least]

    def _people(self) -> QuerySet[Employee]:
        return account_holders(
            self.actor, employee=self.employee, department=self.department, everyone=self.everyone, year=self.year
        )

    @property
    def download_url(self) -> str:
        query: dict[str, object] = {
            "year": self.year,
            "employeeId": self.employee,
            "department": self.department,
            "everyone": self.everyone or None,
            "type": self.type,
            "atLeast": self.at_least,
            "mostLeftFirst": self.most_left_first or None,
        }
        return link_to("balance-sheet", query)

    def write_workbook(self, file: IO[bytes]) -> None:
        titles = [
            *(_("Year"), _("Type"), _("Unit"), _("Entitled")),
            *(pgettext("leave", "Used"), pgettext("leave", "Pending"), pgettext("leave", "Left")),
            *(_("Next to expire"), _("Usable until")),
        ]
        columns = [*person_columns(), *((title, 14) for title in titles)]
        rows = (_row(account, self.year) for account in self.accounts())
        write_tables([Worksheet(pgettext("leave", "Balances"), columns, rows)], file)


def _row(account: Account, year: int) -> list[Cell]:
    ledger, today = account.ledger(year), timezone.localdate()
    last_day, expiring = next(iter(ledger.still_to_expire(today)), (None, None))
    return [
        *person_cells(account.employee),
        year,
        account.leave_type.name,
        pgettext("unit", "hours") if account.leave_type.in_hours else pgettext("unit", "days"),
        *(ledger.entitled(today), total(ledger.used), total(ledger.pending), ledger.left(today)),
        *(expiring, last_day),
    ]
