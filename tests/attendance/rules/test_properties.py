"""What holds for any schedule, punches and requests."""

from dataclasses import replace
from datetime import date
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from attendance.models import ClosedSheet
from attendance.rules.claims import CORRECTION, LEAVE, OFFSITE, OVERTIME, Claim
from attendance.rules.cycles import total_cycles
from attendance.rules.days import Facts, work_out_days
from attendance.rules.figures import Figures
from attendance.rules.groups import GroupRule, NoShift
from attendance.rules.minutes import DAY, ONE_DAY, minute_at
from attendance.rules.results import EXCEPTIONS, Excused
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import ShiftRule
from attendance.rules.worked import time_at_work
from officeportal.company.models import Employee
from officeportal.company.workcalendar import CalendarDay
from officeportal.core.intervals import length
from officeportal.core.notation import dates_between

# A short stretch, so that what is drawn meets often.
FIRST, LAST = date(2026, 9, 28), date(2026, 10, 5)
DATES = dates_between(FIRST, LAST)
CALENDAR = {
    day: CalendarDay(day, day.weekday() < 5 and day.day != 1, is_statutory=day.day == 1, is_holiday_break=day.day == 1)
    for day in dates_between(FIRST - 9 * ONE_DAY, LAST + 9 * ONE_DAY)
}
START, LATER = minute_at(FIRST), minute_at(LAST) + 9 * DAY
HOURS = [
    *("09:00-12:00,13:00-18:00", "09:00-18:00", "00:00-08:00", "08:00-20:00", "20:00-08:00", "16:00-24:00"),
    *("08:00-08:00", "22:00-02:00,03:00-07:15", "06:00-06:30,19:00-23:59", "08:00-12:00,13:30-17:30,18:30-21:00"),
]

rules = st.builds(
    ShiftRule,
    st.just("S"),
    st.sampled_from(HOURS),
    st.sampled_from([0, 10]),
    st.sampled_from([0, 0, 60]),
    st.booleans(),
    st.booleans(),
)
plans = st.none() | rules | rules | st.just(NoShift.FREE)
groups = st.builds(
    GroupRule,
    st.just("G"),
    st.lists(plans, max_size=4).map(tuple),
    follows_holidays=st.booleans(),
    overtime_by_punches=st.booleans(),
    cycle=st.sampled_from(["", "", "month", "year"]),
    serious_late=st.sampled_from([None, 20]),
    absent_late=st.sampled_from([None, 60]),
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
    schedule = Schedule(CALENDAR, draw(rules), rota=draw(st.dictionaries(st.sampled_from(DATES), plans)))
    schedule.groups = draw(st.dictionaries(st.sampled_from(DATES), st.none() | groups, max_size=2))
    for day in dates_between(FIRST - ONE_DAY, LAST + 7 * ONE_DAY):
        if schedule.overlaps_next(day):
            schedule.rota[day + ONE_DAY] = None
    punches, requests = draw(st.lists(moments, max_size=25)), draw(st.lists(claims, max_size=10))
    excuses = dict.fromkeys(draw(st.lists(st.sampled_from(DATES), max_size=1)), Excused("HR", "Snow"))
    return Facts(schedule, punches, requests, exempt=draw(st.integers(0, 9)) == 9, excuses=excuses)


def days_of(facts, now=LATER):
    return work_out_days(facts, FIRST - 2 * ONE_DAY, LAST + 4 * ONE_DAY, now)


@given(people())
def test_it_gives_each_punch_exactly_one_day(facts):
    days = days_of(facts)
    assert all(before.opens <= before.closes == after.opens for before, after in pairwise(days))
    for minute in facts.punches:
        [owner] = [day for day in days if day.opens <= minute < day.closes]
        assert not owner.absent
        assert owner.has_punch
    for day in days:
        assert all(day.opens <= minute < day.closes for minute in (day.punch_in, day.punch_out) if minute)
        if shift := facts.schedule.shift_on(day.date):
            assert day.opens <= shift.start < shift.end <= day.closes


@settings(max_examples=200)
@given(people())
def test_it_adds_a_finished_month_up(facts):
    days = days_of(facts)
    total_cycles(days, facts.schedule, None)
    figures = Figures.of(days)
    assert figures.actual_days + figures.leave_days + figures.absent_days == figures.work_days
    assert figures.work_days == sum(
        bool(facts.schedule.shift_on(day.date)) or (day.free and day.has_punch) for day in days
    )
    assert all(0 <= share <= 1 for day in days for share in (day.leave_days, day.absent_days, day.actual_days))
    assert Figures.total([Figures.of([day]) for day in days]) == replace(figures, cycle=None)
    for name in ("actual_days", "absent_days", "missing_punches", "worked_minutes", "offsite_days"):
        assert getattr(figures, name) == sum(getattr(day, name) for day in days)


def minutes_of(spans):
    return {minute for span in spans for minute in range(*span)}


@settings(max_examples=200)
@given(people())
def test_it_never_counts_a_minute_of_overtime_twice_or_without_ground(facts):
    approved, schedule = minutes_of(claim.span for claim in facts.claims if claim.kind == OVERTIME), facts.schedule
    holiday = minutes_of([(minute_at(date(2026, 10, 1)), minute_at(date(2026, 10, 2)))])
    for day in days_of(facts):
        first, last = (day.punch_in, day.punch_out) if day.punch_in and day.punch_out else (day.opens, day.closes)
        shift, group = schedule.shift_on(day.date), schedule.group_on(day.date)
        if shift:
            ordinary = minutes_of([(shift.start + min(day.start_moved_by, 0), shift.end + day.end_moved_by)])
        else:
            ordinary = minutes_of(
                () if day.free else ((group and group.first_shift) or schedule.default).on(day.date).breaks
            )
        grounded = set(approved)
        has_in = day.punch_in or (shift and (day.due_in is None or day.excused))
        if group and group.overtime_by_punches and has_in and day.punch_out and not (day.free or day.unscheduled):
            grounded |= set(range(max(ordinary) + 1 if shift else day.opens, day.punch_out))
        extra = set() if day.absent else grounded.intersection(range(first, last)) - ordinary
        in_shift = sum(each.minutes for each in day.overtime if each.basis == "shift")
        assert day.overtime_minutes - in_shift + day.cycle_extra_minutes == len(extra)
        assert in_shift <= min(len(ordinary & holiday), day.worked_minutes)
        assert day.cycle_minutes + day.overtime_minutes <= max(day.scheduled_minutes, day.worked_minutes) + len(extra)


@settings(max_examples=200)
@given(people())
def test_it_never_counts_a_minute_as_worked_twice(facts):
    for day in days_of(facts):
        shift = facts.schedule.shift_on(day.date)
        if shift and day.leave_days < 1:
            edges = [
                shift.start,
                shift.end + day.end_moved_by,
                *(each for each in facts.punches if day.opens <= each < day.closes),
            ]
            edges += [
                claim.span[0]
                for claim in facts.claims
                if claim.kind == CORRECTION and day.opens <= claim.span[0] < day.closes
            ]
            away = len(minutes_of(shift.breaks)) + sum(taken.minutes for taken in day.leave)
            assert 0 <= day.worked_minutes <= max(edges) - min(edges) - away
        assert day.worked_minutes <= day.closes - day.opens


@given(rules, st.lists(st.integers(-240, 1500), min_size=2, max_size=9))
def test_it_counts_a_plain_day_as_it_would_any(rule, offsets):
    shift = rule.on(FIRST)
    facts = Facts(Schedule(CALENDAR, rule, last_day=FIRST), [shift.start + offset for offset in offsets])
    [day] = work_out_days(facts, FIRST, FIRST, LATER)
    assert day.worked_minutes == length(time_at_work(day, shift, shift.spans, shift.spans, LATER))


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
        assert day.needs_attention == (day.status in EXCEPTIONS)
        assert not (day.absent and day.due_out and now < day.due_out)
        for each in day.checks:
            if each.due_out and now < each.due_out:
                assert (each.early_minutes, each.missing_in, each.missing_out) == (0, False, False)
