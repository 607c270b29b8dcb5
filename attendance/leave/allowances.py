"""What a year gives someone, over all of their periods of employment."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

from dateutil.relativedelta import relativedelta

from attendance.rules.leave import share_of_year, statutory_days
from attendance.rules.minutes import ONE_DAY
from officeportal.company.models import Employee


def years_of_work(person: Employee, on: date) -> Decimal:
    """Earlier employers and earlier periods count, and a gap does not. Nor does a period with no hire date."""
    begun = [(hired, left) for hired, left in person.periods if hired <= on]
    spans = [(hired, left + ONE_DAY) for hired, left in begun[:-1]]
    spans += [(hired, min(on, left)) for hired, left in begun[-1:]]
    worked = sum((relativedelta(end, start) for start, end in spans if start != date.min), relativedelta())
    return Decimal(person.prior_years) + Decimal((worked.years * 12 + worked.months) * 31 + worked.days) / 372


def employed_share(days: Fraction, person: Employee, year: int) -> Fraction:
    """The periods' days are added up before the share is rounded down."""
    first, last = date(year, 1, 1), date(year, 12, 31)
    employed = sum(max((min(left, last) - max(hired, first)).days + 1, 0) for hired, left in person.periods)
    return share_of_year(days, year, first, first + ONE_DAY * (employed - 1))


def statutory_allowance(person: Employee, on: date) -> Fraction:
    return employed_share(statutory_days(on, None, None, years_of_work(person, on)), person, on.year)
