"""Leave balances, worked out from the law, adjustments, overtime and requests."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.closing.guards import closed_months
from attendance.leave.allowances import employed_share, statutory_allowance
from attendance.models import BalanceAdjustment, ClosedSheet, LeaveType, Request
from attendance.reports.facts import rows_of, schedules_for
from attendance.reports.sheets import month_figures
from attendance.requests.periods import leave_by_date
from attendance.rules.figures import hours, rounded
from attendance.rules.ledger import Dated, Ledger, total
from attendance.rules.minutes import ONE_DAY
from attendance.rules.results import LeaveTaken
from attendance.rules.schedule import Schedule
from officeportal.company import directory
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import months_between


def as_decimal(amount: Fraction) -> Decimal:
    """As an adjustment stores it."""
    return (Decimal(amount.numerator) / amount.denominator).quantize(Decimal("0.0001"))


def without_balance(leave_type: LeaveType) -> PortalError:
    return PortalError(_("%(type)s has no balance. HR can give it one under leave types.") % {"type": leave_type.name})


def _amount(leave_type: LeaveType, taken: LeaveTaken) -> Fraction:
    return hours(taken.minutes) if leave_type.in_hours else taken.days


def _draws(request: Request, leave_type: LeaveType, schedule: Schedule) -> Dated:
    return [(day, _amount(leave_type, taken)) for day, taken in leave_by_date(request, schedule).items()]


def _months(request: Request) -> set[date]:
    return months_between(request.start_date - ONE_DAY, request.end_date + ONE_DAY)


@dataclass
class Account:
    """One person's dealings in one type of leave."""

    employee: Employee
    leave_type: LeaveType
    adjustments: list[BalanceAdjustment] = field(default_factory=list)
    earned: Dated = field(default_factory=list)
    used: Dated = field(default_factory=list)
    pending: Dated = field(default_factory=list)

    def ledger(self, year: int, until: date = date.max) -> Ledger:
        """A year's balance. `until` leaves out later leave, and the later anniversary that such leave may count on."""
        if self.leave_type.is_in_lieu:
            return self._running_ledger(year)
        granted = [(each.expires_on, Fraction(each.amount)) for each in self.adjustments if each.year == year]
        used, pending = (
            [draw for draw in draws if draw[0].year == year and draw[0] <= until] for draws in (self.used, self.pending)
        )
        reached = max([timezone.localdate(), date(year, 1, 1), *(day for day, _amount in used + pending)])
        return Ledger(
            self.allowance(min(reached, date(year, 12, 31)))
            + sum(amount for last_day, amount in granted if not last_day),
            [(last_day, amount) for last_day, amount in granted if last_day],
            used,
            pending,
        )

    def statement(self, year: int) -> BalanceAdjustment | None:
        """The latest that a file has said of the year."""
        imported = (each for each in reversed(self.adjustments) if each.origin == BalanceAdjustment.Origin.IMPORT)
        return next((each for each in imported if each.year == year), None)

    def allowance(self, on: date) -> Fraction:
        """What the date's year gives before any adjustment, as it stands on that date."""
        person = self.employee
        if self.leave_type.is_in_lieu:
            return Fraction()
        if self.leave_type.balance == LeaveType.Balance.STATUTORY:
            return statutory_allowance(person, on)
        return employed_share(Fraction(self.leave_type.allowance), person, on.year)

    def _running_ledger(self, year: int) -> Ledger:
        """Time in lieu runs on from year to year, so leave already booked for a later one counts in this one."""
        last_year = year if year < timezone.localdate().year else date.max.year
        granted = sum(Fraction(each.amount) for each in self.adjustments if each.year <= year)
        earned = total([each for each in self.earned if each[0].year <= year])
        spent_before = total([draw for draw in self.used + self.pending if draw[0].year < year])
        return Ledger(
            granted + earned - spent_before,
            used=[draw for draw in self.used if year <= draw[0].year <= last_year],
            pending=[draw for draw in self.pending if year <= draw[0].year <= last_year],
        )


Accounts = dict[tuple[int, int], Account]


def load_accounts(
    people: Collection[Employee], leave_types: Collection[LeaveType], years: Collection[int], *, but: int | None = None
) -> Accounts:
    """By person and type, complete for these years. `but` is a request to leave out, except in closed months."""
    accounts = {(person.pk, each.pk): Account(person, each) for person in people for each in leave_types}
    ids = [person.pk for person in people]
    for adjustment in rows_of(BalanceAdjustment, ids).filter(leave_type__in=leave_types).order_by("pk"):
        if account := accounts.get((adjustment.employee_id, adjustment.leave_type_id)):
            account.adjustments.append(adjustment)
    in_years = Q(start_date__lte=date(max(years) + 1, 1, 1), end_date__gte=date(min(years), 1, 1))
    leave = rows_of(Request, ids).filter(in_years | Q(leave_type__balance=LeaveType.Balance.OVERTIME))
    leave = leave.filter(leave_type__in=leave_types, status__in=Request.LIVE)
    _add_leave(accounts, list(leave.select_related("employee", "leave_type")), but)
    for leave_type in leave_types:
        if leave_type.is_in_lieu:
            for person, month, earned in _time_off_earned(people):
                accounts[person.pk, leave_type.pk].earned.append((month, earned))
    return accounts


def _add_leave(accounts: Accounts, requests: list[Request], but: int | None) -> None:
    schedules = schedules_for(requests)
    months: dict[int, set[date]] = defaultdict(set)
    for request in requests:
        if account := accounts.get((request.employee_id, request.leave_type_id or 0)):
            draws = account.used if request.status == Request.Status.APPROVED else account.pending
            draws += [] if request.pk == but else _draws(request, account.leave_type, schedules[request.employee_id])
            months[request.employee_id] |= _months(request)
    # What a closed month took stays taken, even if its shift has changed since.
    leave_types = {leave_type for _person, leave_type in accounts}
    for sheet in rows_of(ClosedSheet, months).filter(month__in=set().union(*months.values())).iterator():
        if sheet.month in months[sheet.employee_id]:
            days = {day.date: day for day in sheet.days if day.shift}
            for account in (accounts[sheet.employee_id, leave_type] for leave_type in leave_types):
                account.used = [draw for draw in account.used if draw[0] not in days] + [
                    (day.date, _amount(account.leave_type, taken))
                    for day in days.values()
                    for taken in day.leave
                    if taken.leave_type == account.leave_type.pk
                ]


def _time_off_earned(people: Collection[Employee]) -> Iterator[tuple[Employee, date, Fraction]]:
    by_id = {person.pk: person for person in people}
    earners = defaultdict(set)
    approved = rows_of(Request, by_id).filter(status=Request.Status.APPROVED)
    for request in approved.filter(compensation=Request.Compensation.TIME_OFF):
        for month in _months(request) if request.employee_id in by_id else ():
            earners[month].add(by_id[request.employee_id])
    for month, group in earners.items():
        for person, figures in month_figures(group, month, from_the_beginning=True):
            yield person, month, figures.time_off_hours


def require_covered(request: Request, schedule: Schedule, *, beside_pending: bool) -> None:
    """Refuses leave beyond its balance. The person must be locked."""
    leave_type = request.leave_type
    if leave_type is None or not leave_type.has_balance:
        return
    closed = closed_months()
    if not (draws := [draw for draw in _draws(request, leave_type, schedule) if draw[0].replace(day=1) not in closed]):
        return
    years = {day.year for day, _amount in draws}
    if leave_type.is_in_lieu:
        # Hours that were there in an earlier year may have been spent since.
        years.add(timezone.localdate().year)
    [before] = load_accounts([request.employee], [leave_type], years, but=request.pk).values()
    if not beside_pending:
        before.pending = []
    after = replace(before, pending=before.pending + draws)
    for year in sorted(years):
        needed = total([draw for draw in draws if leave_type.is_in_lieu or draw[0].year == year])
        # Each date too, since a coming anniversary adds nothing for the days before it.
        for until in (date.max, *{day for day, _amount in after.used + after.pending if day.year == year}):
            ledger = after.ledger(year, until)
            takes_more = leave_type.is_in_lieu or ledger.spent > before.ledger(year, until).spent
            if takes_more and rounded(ledger.left_for_good) < 0:
                raise _overdrawn(request, leave_type, year, needed, needed + ledger.left_for_good)


def _overdrawn(request: Request, leave_type: LeaveType, year: int, needed: Fraction, left: Fraction) -> PortalError:
    message = _(
        "The balance is not enough: this needs %(needed)s of %(type)s in %(year)d, and %(person)s has %(left)s left "
        "for those dates. Ask for less or for another type, or ask HR to adjust the balance."
    ) % {
        "needed": wording.amount(needed, in_hours=leave_type.in_hours),
        "left": wording.amount(left, in_hours=leave_type.in_hours),
        "type": leave_type.name,
        "year": year,
        "person": request.employee,
    }
    return PortalError(message, "conflict")


def list_accounts(
    actor: User, *, employee: str | None, department: str | None, everyone: bool, year: int, limit: int, offset: int
) -> tuple[list[Account], int]:
    """A page of accounts, one for each person and type that has a balance, and how many there are in all."""
    people = account_holders(actor, employee=employee, department=department, everyone=everyone, year=year)
    return page_of_accounts(people, types_with_balance(), year, limit, offset)


def types_with_balance() -> list[LeaveType]:
    return list(LeaveType.objects.filter(is_active=True).exclude(balance=LeaveType.Balance.NONE))


def account_holders(
    actor: User, *, employee: str | None, department: str | None, everyone: bool, year: int
) -> QuerySet[Employee]:
    people = directory.visible_people(actor, employee=employee, department=department, everyone=everyone)
    if not employee and (department or everyone):
        return directory.employed_between(people, date(year, 1, 1), date(year, 12, 31))
    return people


def page_of_accounts(
    people: QuerySet[Employee], leave_types: Collection[LeaveType], year: int, limit: int, offset: int
) -> tuple[list[Account], int]:
    if not leave_types:
        return [], 0
    first, skipped = divmod(offset, len(leave_types))
    page = list(people[first : (offset + limit) // len(leave_types) + 1])
    accounts = list(load_accounts(page, leave_types, [year]).values())
    return accounts[skipped : skipped + limit], people.count() * len(leave_types)
