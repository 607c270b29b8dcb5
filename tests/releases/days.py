"""Seeded schedules, punches and requests, and the days that a release makes of them. `record` runs it there."""

import json
import lzma
import random
from dataclasses import asdict
from datetime import date, timedelta
from pathlib import Path

FIRST, DAYS, PEOPLE = date(2026, 9, 27), 9, 400
HOURS = [
    "09:00-12:00,13:00-18:00",
    "09:00-18:00",
    "00:00-08:00",
    "08:00-20:00",
    "20:00-08:00",
    "22:00-02:00,03:00-07:15",
]


def _facts(chance):
    from attendance.rules.claims import Claim
    from attendance.rules.days import Facts
    from attendance.rules.minutes import minute_at
    from attendance.rules.overtime import OvertimeRounding
    from attendance.rules.schedule import Schedule
    from attendance.rules.shifts import ShiftRule
    from officeportal.company.workcalendar import CalendarDay

    def rule():
        return ShiftRule("S", chance.choice(HOURS), *chance.choice([(0, 0), (10, 0), (0, 60)]), chance.random() < 0.7)

    def moment():
        return minute_at(FIRST) + 30 * chance.randrange(48 * DAYS) + chance.choice([0, 0, -1, 1, 7])

    def claim():
        kind, start = chance.choice(["leave", "leave", "offsite", "overtime", "correction"]), moment()
        minutes = 0 if kind == "correction" else chance.choice([20, 90, 240, 700, 1500])
        leave_type = chance.randint(1, 4) if kind == "leave" else 0
        return Claim(kind, (start, start + minutes), leave_type, leave_type > 2, chance.random() < 0.3)

    dates = [FIRST + timedelta(offset) for offset in range(-9, DAYS + 9)]
    # Nobody has a shift on the holiday, 1 October, or beside it: that can be overtime now, and was not then.
    calendar = {day: CalendarDay(day, day.weekday() < 5 and day.day not in (30, 1, 2), day.day == 1) for day in dates}
    free_to_plan = [day for day in dates if day.day not in (30, 1, 2)]
    schedule = Schedule(calendar, rule(), rota={day: rule() for day in chance.sample(free_to_plan, 8)})
    for day in dates[:-1]:
        if schedule.overlaps_next(day):
            schedule.rota[day + timedelta(1)] = None
    return Facts(
        schedule,
        [moment() for _ in range(chance.randrange(30))],
        [claim() for _ in range(chance.randrange(8))],
        exempt=chance.random() < 0.1,
        rounding=OvertimeRounding(*chance.choice([(0, 0), (60, 30)])),
    ), chance.choice([moment(), minute_at(dates[-1])])


def results():
    from attendance.rules.days import work_out_days
    from attendance.rules.figures import Figures

    found = []
    for seed in range(PEOPLE):
        facts, now = _facts(random.Random(seed))
        days = work_out_days(facts, FIRST, FIRST + timedelta(DAYS - 1), now)
        # Into how many pieces a day's overtime is cut shows nowhere.
        shown = [asdict(day) | {"status": day.status, "overtime": day.overtime_minutes} for day in days]
        found.append({"days": shown, "figures": asdict(Figures.of(days))})
    return json.loads(json.dumps(found, default=str))


def write(path):
    Path(path).write_bytes(lzma.compress(json.dumps(results()).encode()))
