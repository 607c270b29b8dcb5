"""What leave takes of a shift, and how much annual leave the law gives."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction

from dateutil.relativedelta import relativedelta

from attendance.rules.claims import Claim
from attendance.rules.minutes import HOUR
from attendance.rules.results import LeaveTaken
from attendance.rules.shifts import DatedShift
from officeportal.core.intervals import Span, length, within, without

# Years of work in total, and the days that they earn in China.
_STATUTORY_DAYS = ((20, 15), (10, 10), (1, 5))


def covered_by(claim: Claim, shift: DatedShift) -> list[Span]:
    """The working time of a shift that leave or off-site work covers."""
    if not claim.in_halves:
        return within(shift.spans, *claim.span)
    touched = {half: length(within(within(shift.spans, *half), *claim.span)) for half in shift.halves}
    most = max(touched, key=touched.__getitem__)
    return [half for half, minutes in touched.items() if minutes > HOUR or (minutes and half == most)]


def take_leave(shift: DatedShift, claims: Sequence[Claim]) -> tuple[tuple[LeaveTaken, ...], Sequence[Span]]:
    """The leave that these claims take of a shift, and the working time that they leave uncovered."""
    uncovered: Sequence[Span] = shift.spans
    minutes: dict[int, int] = defaultdict(int)
    halves: dict[int, int] = defaultdict(int)
    for claim in sorted(claims, key=lambda claim: not claim.in_halves):
        for span in covered_by(claim, shift):
            if gained := length(within(uncovered, *span)):
                minutes[claim.leave_type] += gained
                halves[claim.leave_type] += claim.in_halves
                uncovered = without(uncovered, [span])
    # Halves may be unequal, so minutes beside a half share what is left of the day when they would not add up to it.
    hourly_minutes = sum(taken for leave_type, taken in minutes.items() if not halves[leave_type])
    rest_of_day = Fraction(2 - sum(halves.values()), 2)
    hourly_days = min(Fraction(hourly_minutes, length(shift.spans)), rest_of_day) if uncovered else rest_of_day
    leave = tuple(
        LeaveTaken(
            leave_type,
            Fraction(halves[leave_type], 2) if halves[leave_type] else hourly_days * taken / hourly_minutes,
            taken,
        )
        for leave_type, taken in minutes.items()
    )
    return leave, uncovered


def share_of_year(days: Fraction, year: int, hired: date | None, left: date | None) -> Fraction:
    """A joiner or leaver gets their calendar days ÷ 365 of a year's leave, rounded down."""
    whole_year = date(year, 1, 1), date(year, 12, 31)
    first, last = max(whole_year[0], hired or date.min), min(whole_year[1], left or date.max)
    if (first, last) == whole_year:
        return days
    return Fraction(days * max((last - first).days + 1, 0) // 365)


def statutory_days(on: date, hired: date | None, left: date | None, prior_years: Decimal) -> Fraction:
    """The leave of this date's year, by the length of work reached on it, earlier employers included."""
    last = max(min(on, left or date.max), hired or date.min)
    here = relativedelta(last, hired or last)
    years = here.years + Fraction(here.months, 12) + Fraction(here.days, 372) + Fraction(prior_years)
    days = next((days for least, days in _STATUTORY_DAYS if years >= least), 0)
    return share_of_year(Fraction(days), on.year, hired, left)
