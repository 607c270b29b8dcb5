"""What a change of the rota does to requests. They keep their dates, so how much they take follows the shifts."""

from collections.abc import Collection, Mapping
from datetime import date
from fractions import Fraction

from django.utils.translation import gettext as _

from attendance import wording
from attendance.leave.balances import load_accounts
from attendance.models import Request
from attendance.reports.facts import requests_between, schedules_for
from attendance.requests.periods import length_of
from attendance.rules.figures import rounded

_MOST_WARNINGS = 20


def _in_hours(request: Request) -> bool:
    return request.leave_type.in_hours if request.leave_type else request.kind == Request.Kind.OVERTIME


def _amounts(requests: Collection[Request]) -> dict[Request, Fraction]:
    schedules = schedules_for(requests)
    lengths = {request: length_of(request, schedules[request.employee_id]) for request in requests}
    return {
        request: (length.hours if _in_hours(request) else length.days) or Fraction()
        for request, length in lengths.items()
    }


def amounts_requested(people: Collection[int], first: date, last: date) -> dict[Request, Fraction]:
    """What each approved or pending request around these dates comes to now."""
    live = requests_between(people, first, last).filter(status__in=Request.LIVE)
    return _amounts(list(live.select_related("employee", "leave_type").order_by("pk")))


def warnings_since(before: Mapping[Request, Fraction]) -> list[str]:
    """A line for each of `amounts_requested` that comes to something else now, those beyond a balance first."""
    moved = {request: amount for request, amount in _amounts(before).items() if amount != before[request]}
    overdrawn = _overdrawn([request for request, amount in moved.items() if amount > before[request]])
    warnings = []
    for request in sorted(moved, key=lambda request: request not in overdrawn)[:_MOST_WARNINGS]:
        if request in overdrawn:
            message = _("%(person)s: %(request)s now comes to %(after)s instead of %(before)s, beyond the balance.")
        else:
            message = _("%(person)s: %(request)s now comes to %(after)s instead of %(before)s.")
        facts = {
            "person": request.employee,
            "request": wording.describe(request),
            "before": wording.amount(before[request], in_hours=_in_hours(request)),
            "after": wording.amount(moved[request], in_hours=_in_hours(request)),
        }
        warnings.append(message % facts)
    if len(moved) > _MOST_WARNINGS:
        warnings.append(_("In all, %(number)d requests come to another amount.") % {"number": len(moved)})
    return warnings


def _overdrawn(requests: Collection[Request]) -> set[Request]:
    types = {each: each.leave_type for each in requests if each.leave_type and each.leave_type.has_balance}
    if not types:
        return set()
    years = {each: {each.start_date.year, each.end_date.year} for each in types}
    accounts = load_accounts({each.employee for each in types}, set(types.values()), set().union(*years.values()))
    return {
        request
        for request, leave_type in types.items()
        for year in years[request]
        if rounded(accounts[request.employee_id, leave_type.pk].ledger(year).left_for_good) < 0
    }
