"""How much of the overtime that a request asks for is credited, and why the rest is not."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from attendance import wording
from attendance.leave.balances import load_accounts
from attendance.models import ClosedSheet, LeaveType, Request
from attendance.reports.facts import load_facts, rows_of
from attendance.rules.claims import OVERTIME, Claim
from attendance.rules.days import Facts, work_out_days
from attendance.rules.figures import hours, rounded
from attendance.rules.minutes import ONE_DAY, minute_of
from attendance.rules.results import Day
from attendance.rules.schedule import Schedule
from officeportal.company.models import Employee
from officeportal.core.intervals import Span, length, within, without

_CAUSES = {
    "shift": gettext_lazy("%(amount)s is inside the shift or a break."),
    "future": gettext_lazy("%(amount)s is still to come."),
    "absent": gettext_lazy("%(amount)s is on a day of absence."),
    "punches": gettext_lazy("%(amount)s is before the clock-in or after the clock-out."),
    "shared": gettext_lazy("%(amount)s counts under another request."),
    "rounding": gettext_lazy("%(amount)s goes to the company's minimum and rounding."),
    "uncounted": gettext_lazy("%(amount)s is on a day that does not count for attendance."),
}


@dataclass(frozen=True)
class Credit:
    """For a pending request, what it would be credited."""

    minutes: int
    # The minutes that each cause takes off.
    lost: Counter[str]
    is_unverified: bool
    # What the balance of time in lieu has from it.
    time_off_minutes: int

    @property
    def reason(self) -> str:
        causes = [
            str(text) % {"amount": wording.amount(hours(self.lost[cause]), in_hours=True)}
            for cause, text in _CAUSES.items()
            if self.lost[cause]
        ]
        if self.is_unverified:
            causes.append(str(wording.UNVERIFIED))
        return wording.sentences(causes)


def credits_of(requests: Iterable[Request], closed: set[date]) -> dict[int, Credit]:
    """By key, for the pending and approved overtime among these that has begun."""
    now = timezone.now()
    by_month = defaultdict(list)
    for request in requests:
        if request.kind == OVERTIME and request.status in Request.LIVE and request.start <= now:
            by_month[request.start_date.replace(day=1)].append(request)
    return {key: credit for group in by_month.values() for key, credit in _credits(group, closed, minute_of(now))}


def _credits(requests: Sequence[Request], closed: set[date], now: int) -> Iterator[tuple[int, Credit]]:
    first, last = min(each.start_date for each in requests) - 2 * ONE_DAY, max(each.end_date for each in requests)
    last += ONE_DAY
    facts = load_facts({each.employee for each in requests}, first, last)
    sheets = rows_of(ClosedSheet, facts).filter(month__in=closed, month__range=(first.replace(day=1), last))
    stored = {(sheet.employee_id, day.date): day for sheet in sheets for day in sheet.days}
    for request in requests:
        known = facts[request.employee_id]
        own = request.as_claims(known.schedule)
        others = list(known.claims)
        for claim in own if request.status == Request.Status.APPROVED else ():
            if claim in others:
                others.remove(claim)
        dates = request.start_date - 2 * ONE_DAY, request.end_date + ONE_DAY
        days = work_out_days(replace(known, claims=others + own), *dates, now)
        days = [stored.get((request.employee_id, day.date), day) for day in days]
        time_off = _time_off(known, others + own, dates, now) - _time_off(known, others, dates, now)
        yield request.pk, _credit(days, known.schedule, own, others, now, time_off)


def _time_off(facts: Facts, claims: list[Claim], dates: tuple[date, date], now: int) -> int:
    """The balance also has what was earned before attendance starts."""
    if not any(claim.as_time_off for claim in claims):
        return 0
    days = work_out_days(replace(facts, claims=claims, counts_from=date.min), *dates, now)
    return sum(piece.minutes for day in days for piece in day.overtime if piece.as_time_off)


def _credit(
    days: Sequence[Day], schedule: Schedule, own: Sequence[Claim], others: Sequence[Claim], now: int, time_off: int
) -> Credit:
    minutes, is_unverified = 0, False
    lost = Counter(uncounted=length(claim.span for claim in own))
    for day in days:
        if spans := within((claim.span for claim in own), day.opens, day.closes):
            start = min(claim.span for claim in own if within([claim.span], day.opens, day.closes))
            earlier = [claim.span for claim in others if claim.kind == OVERTIME and claim.span < start]
            counted, causes = _on_day(day, schedule, spans, earlier, now)
            minutes += counted
            lost.update(causes, uncounted=-length(spans))
            is_unverified |= bool(counted) and day.overtime_unverified
    return Credit(minutes, lost, is_unverified, time_off)


def _on_day(
    day: Day, schedule: Schedule, spans: list[Span], earlier: list[Span], now: int
) -> tuple[int, dict[str, int]]:
    """The day says how much counts in all. Its requests get that in their order, as the rules give it."""
    first, last = day.opens, day.closes
    if day.punch_in is not None and day.punch_out is not None:
        first, last = day.punch_in, day.punch_out
    ordinary = schedule.ordinary_time(day.date, day.start_moved_by, day.end_moved_by)
    holes = {
        "shift": ordinary,
        "future": [(now, day.closes)] if now < day.closes else [],
        "absent": [(day.opens, day.closes)] if day.absent else [],
        "punches": [(day.opens, first), (last, day.closes)],
    }
    lost, taken = {}, without([(day.opens, day.closes)], without([(day.opens, day.closes)], earlier))
    for cause, hole in holes.items():
        lost[cause] = length(spans) - length(spans := without(spans, hole))
        taken = without(taken, hole)
    lost["shared"] = length(spans) - length(spans := without(spans, taken))
    in_all = day.cycle_extra_minutes + sum(piece.minutes for piece in day.overtime if piece.basis == "request")
    counted = min(max(in_all - length(taken), 0), length(spans))
    return counted, lost | {"rounding": length(spans) - counted}


def _time_in_lieu(people: Collection[Employee]) -> dict[int, Fraction]:
    """The hours that each has left. Empty if the company has no such leave."""
    if not people or not (types := list(LeaveType.objects.filter(balance=LeaveType.Balance.OVERTIME))):
        return {}
    year = timezone.localdate().year
    accounts = load_accounts(people, types, [year])
    return {person: account.ledger(year).left_for_good for (person, _type), account in accounts.items()}


def spent_warnings(requests: Collection[Request], credits: dict[int, Credit]) -> dict[int, str]:
    """By key, for each approved one whose cancelling would take the balance of time in lieu below zero."""
    earning = {
        each: hours(credit.time_off_minutes)
        for each in requests
        if each.status == Request.Status.APPROVED and (credit := credits.get(each.pk)) and credit.time_off_minutes > 0
    }
    left = _time_in_lieu({each.employee for each in earning})
    message = _("Its time off is already spent or asked for. Without it, the balance of time in lieu is %(left)s.")
    return {
        each.pk: message % {"left": wording.amount(left[each.employee_id] - earned, in_hours=True)}
        for each, earned in earning.items()
        if left and rounded(left[each.employee_id] - earned) < 0
    }


def overdrawn_warnings(employee: Employee) -> list[str]:
    return [
        _("The balance of time in lieu is now %(left)s.") % {"left": wording.amount(left, in_hours=True)}
        for left in _time_in_lieu([employee]).values()
        if rounded(left) < 0
    ]
