"""Writes to balances: HR's adjustments, a file's remaining balances, and the yearly carry-over."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.bulk import Outcome, store_with_history
from attendance.closing.guards import lock_months, lock_people
from attendance.leave.balances import Account, load_accounts
from attendance.models import BalanceAdjustment, LeaveType
from attendance.rules.ledger import total
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR

_Origin = BalanceAdjustment.Origin
_PLACES = Decimal("0.0001")
_LARGEST_BALANCE = 10_000


def _decimal(amount: Fraction) -> Decimal:
    return (Decimal(amount.numerator) / amount.denominator).quantize(_PLACES)


def _without_balance(leave_type: LeaveType) -> PortalError:
    return PortalError(_("%(type)s has no balance. HR can give it one under leave types.") % {"type": leave_type.name})


@transaction.atomic
def save_adjustment(actor: User, adjustment: BalanceAdjustment) -> None:
    access.require_hr(actor)
    validate(adjustment)
    if not adjustment.leave_type.has_balance:
        raise _without_balance(adjustment.leave_type)
    if adjustment.expires_on:
        if adjustment.amount < 0 or adjustment.leave_type.is_in_lieu:
            raise PortalError(_("Only an amount that is added to a yearly balance can expire."))
        _require_expiry_in(adjustment.year, adjustment.expires_on)
    adjustment.save()


def _require_expiry_in(year: int, expires_on: date) -> None:
    if expires_on.year != year:
        raise PortalError(_("The last day to use it must be in %(year)d.") % {"year": year})


def delete_adjustment(actor: User, adjustment: BalanceAdjustment) -> None:
    access.require_hr(actor)
    adjustment.delete()


@transaction.atomic
def set_remaining(actor: User, rows: Sequence[tuple[Employee, LeaveType, int, Decimal]]) -> list[Outcome]:
    """Adjusts each balance so that this much is left after the leave that is approved so far."""
    access.require_hr(actor)
    lock_people({row[0].pk for row in rows})
    years = {year for _person, _type, year, _left in rows if FIRST_YEAR <= year <= LAST_YEAR}
    accounts = load_accounts({row[0] for row in rows}, {row[1] for row in rows}, years or [FIRST_YEAR])
    stated: dict[tuple[int, int, int], Decimal] = {}
    # By year, since time in lieu runs on from one to the next.
    by_index: dict[int, Outcome] = {}
    for index, (person, leave_type, year, remaining) in sorted(enumerate(rows), key=lambda each: each[1][2]):
        if not leave_type.has_balance:
            by_index[index] = _without_balance(leave_type)
        elif year not in years or not remaining.is_finite() or abs(remaining) > _LARGEST_BALANCE:
            by_index[index] = PortalError(_("The year or the remaining balance is out of range."))
        elif stated.setdefault((person.pk, leave_type.pk, year), remaining) != remaining:
            by_index[index] = PortalError(_("An earlier row gives this person another balance for that year."))
        else:
            by_index[index] = _state_remaining(accounts[person.pk, leave_type.pk], year, remaining.quantize(_PLACES))
    new = [each for account in accounts.values() for each in account.adjustments if each.pk is None]
    store_with_history(actor, new, [])
    return [by_index[index] for index in range(len(rows))]


def _state_remaining(account: Account, year: int, remaining: Decimal) -> Outcome:
    earlier = [each for each in account.adjustments if each.year == year and each.origin == _Origin.IMPORT]
    if earlier and earlier[-1].stated_remaining == remaining:
        return "unchanged"
    ledger = account.ledger(year)
    left = ledger.entitled(timezone.localdate()) - total(ledger.used)
    account.adjustments.append(
        BalanceAdjustment(
            employee=account.employee,
            leave_type=account.leave_type,
            year=year,
            amount=_decimal(Fraction(remaining) - left),
            origin=_Origin.IMPORT,
            stated_remaining=remaining,
        )
    )
    return "updated" if earlier else "created"


@transaction.atomic
def carry_over(actor: User, leave_type: LeaveType, year: int, *, cap: Decimal | None, expires_on: date | None) -> int:
    """Moves what everyone has left of a year to the next, and says for how many. Doing it again replaces the first."""
    access.require_hr(actor)
    if not leave_type.has_balance or leave_type.is_in_lieu:
        raise PortalError(_("Only a yearly balance is carried over. Time in lieu runs on by itself."))
    if expires_on:
        _require_expiry_in(year + 1, expires_on)
    lock_months(alone=True)
    earlier = Q(origin=_Origin.CARRIED_OUT, year=year) | Q(origin=_Origin.CARRIED_IN, year=year + 1)
    BalanceAdjustment.objects.filter(earlier, leave_type=leave_type).delete()
    staying = Employee.objects.exclude(end_date__year__lte=year).exclude(hire_date__year__gt=year)
    moves = []
    for account in load_accounts(list(staying), [leave_type], [year]).values():
        left = _decimal(account.ledger(year).left_for_good)
        if (amount := left if cap is None else min(left, cap)) > 0:
            whose = {"employee": account.employee, "leave_type": leave_type}
            moves += [
                BalanceAdjustment(**whose, year=year, amount=-amount, origin=_Origin.CARRIED_OUT),
                BalanceAdjustment(
                    **whose, year=year + 1, amount=amount, origin=_Origin.CARRIED_IN, expires_on=expires_on
                ),
            ]
    store_with_history(actor, moves, [])
    return len(moves) // 2
