"""What holds for any schedule, punches and requests."""

from dataclasses import replace
from datetime import date
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from attendance.models import ClosedSheet
from attendance.rules.claims import CORRECTION, LEAVE, OFFSITE, OVERTIME, Claim
from attendance.rules.days import Facts, work_out_days
from attendance.rules.figures import Figures
from attendance.rules.minutes import DAY, ONE_DAY, minute_at
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import ShiftRule
from officeportal.company.models import Employee
from officeportal.company.workcalendar import CalendarDay
from officeportal.core.notation import dates_between

# A short stretch, so that what is drawn meets often.
FIRST, LAST = date(2026, 9, 28), date(2026, 10, 5)
DATES = dates_between(FIRST, LAST)
CALENDAR = {
    day: CalendarDay(day, day.weekday() < 5 and day.day != 1, is_statutory=day.day == 1)
    for day in dates_between(FIRST - 9 * ONE_DAY, LAST + 9 * ONE_DAY)
}
START, LATER = minute_at(FIRST), minute_at(LAST) + 9 * DAY
HOURS = [
    *("09:00-12:00,13:00-18:00", "09:00-18:00", "00:00-08:00", "08:00-20:00", "20:00-08:00", "16:00-24:00"),
    *("08:00-08:00", "22:00-02:00,03:00-07:15", "06:00-06:30,19:00-23:59"),
]

rules = st.builds(
    ShiftRule,
    st.just("S"),
    st.sampled_from(HOURS),
    st.sampled_from([0, 10]),
    st.sampled_from([0, 0, 60]),
    st.booleans(),
)
moments = st.builds(
    lambda half_hours, minutes: START + 30 * half_hours + minutes,
    st.integers(0, 48 * len(DATES)),
    st.sampled_from([0, 0, -1, 1, 7]),
)
spans = st.builds(lambda start, minutes: (start, start + minutes), moments, st.sampled_from([20, 90, 240, 700, 1500]))
claims = st.one_of(
    st.builds(Claim, st.just(LEAVE), spans, st.sampled_from([1, 2])),
    st.builds(Claim, st.just(LEAVE), spans, st.sampled_from([3, 4]), st.just(True)),
    st.builds(Claim, st.just(OFFSITE), spans),
    st.builds(Claim, st.just(OVERTIME), spans, as_time_off=st.booleans()),
    st.builds(Claim, st.just(CORRECTION), moments.map(lambda minute: (minute, minute))),
)


@st.composite
def people(draw):
    schedule = Schedule(CALENDAR, draw(rules), rota=draw(st.dictionaries(st.sampled_from(DATES), st.none() | rules)))
    for day in dates_between(FIRST - ONE_DAY, LAST):
        if schedule.overlaps_next(day):
            schedule.rota[day + ONE_DAY] = None
    punches, requests = draw(st.lists(moments, max_size=25)), draw(st.lists(claims, max_size=10))
    return Facts(schedule, punches, requests, exempt=draw(st.integers(0, 9)) == 9)


def days_of(facts, now=LATER):
    return work_out_days(facts, FIRST - 2 * ONE_DAY, LAST + 4 * ONE_DAY, now)


@given(people())
def test_it_gives_each_punch_exactly_one_day(facts):
    days = days_of(facts)
    assert all(before.opens <= before.closes == after.opens for before, after in pairwise(days))
    for minute in facts.punches:
        [owner] = [day for day in days if day.opens <= minute < day.closes]
        assert not owner.absent
        assert (owner.punch_in, owner.punch_out) != (None, None)
    for day in days:
        assert all(day.opens <= minute < day.closes for minute in (day.punch_in, day.punch_out) if minute)
        if shift := facts.schedule.shift_on(day.date):
            assert day.opens <= shift.start < shift.end <= day.closes


@settings(max_examples=200)
@given(people())
def test_it_adds_a_finished_month_up(facts):
    days = days_of(facts)
    figures = Figures.of(days)
    assert figures.actual_days + figures.leave_days + figures.absent_days == figures.work_days
    assert figures.work_days == sum(facts.schedule.shift_on(day.date) is not None for day in days)
    assert all(0 <= day.leave_days <= 1 for day in days)
    assert Figures.total([Figures.of([day]) for day in days]) == figures


@given(people())
def test_it_never_counts_a_minute_of_overtime_twice_or_unapproved(facts):
    approved = {minute for claim in facts.claims if claim.kind == OVERTIME for minute in range(*claim.span)}
    for day in days_of(facts):
        first, last = (day.punch_in, day.punch_out) if day.punch_in and day.punch_out else (day.opens, day.closes)
        if shift := facts.schedule.shift_on(day.date):
            ordinary = [(shift.start + min(day.start_moved_by, 0), shift.end + day.end_moved_by)]
        else:
            ordinary = facts.schedule.default.on(day.date).breaks
        worked = approved.intersection(range(first, last)).difference(*(range(*span) for span in ordinary))
        assert day.overtime_minutes == (0 if day.absent else len(worked))


@given(people(), st.sampled_from(DATES))
def test_it_gives_a_day_one_result_however_it_is_asked_for_or_stored(facts, when):
    days = days_of(facts)
    assert work_out_days(facts, when, when, LATER) == [day for day in days if day.date == when]
    assert days_of(replace(facts, punches=facts.punches[::-1] * 2)) == days
    stored = ClosedSheet.of(Employee(), days)
    assert (stored.days, stored.figures) == (days, Figures.of(days))


@given(people(), moments)
def test_it_holds_nothing_against_a_day_before_its_due_out(facts, now):
    facts.punches = [minute for minute in facts.punches if minute <= now]
    for day in days_of(facts, now):
        if day.due_out and now < day.due_out:
            assert (day.absent, day.early_minutes, day.missing_punches) == (False, 0, 0)
