"""The demo company's attendance groups."""

from datetime import date

from django.contrib.auth.models import User

from attendance.models import AttendanceGroup, Shift
from attendance.scheduling import groups, shifts
from attendance.scheduling.patterns import STARTING_POINTS
from officeportal.company.models import Employee
from officeportal.demo.outcomes import require_stored
from officeportal.demo.people import FOUR_PUNCHES, PART_TIME, TEAM_A, TEAM_B, DemoPerson


def add_groups(actor: User, employees: dict[DemoPerson, Employee]) -> None:
    if not (members := {person: employee for person, employee in employees.items() if person.group}):
        return
    regular = Shift(name="常日班", hours="08:00-12:00,13:30-17:30", every_span=True)
    day = Shift(name="车间白班", hours="08:00-12:00,13:00-17:00,18:00-20:00")
    night = Shift(name="车间夜班", hours="20:00-00:00,01:00-05:00,06:00-08:00")
    for shift in (regular, day, night):
        shifts.save_shift(actor, shift)
    rotation = STARTING_POINTS["two-two-two"].pattern(day, night)
    five_days = STARTING_POINTS["five"].pattern(regular, None)
    made = {
        group.name: group
        for group in (
            AttendanceGroup(name=FOUR_PUNCHES, pattern=five_days, follows_holidays=True),
            AttendanceGroup(name=TEAM_A, pattern=rotation, pattern_start=date(2025, 4, 1), hours_cycle="month"),
            AttendanceGroup(name=TEAM_B, pattern=rotation, pattern_start=date(2025, 4, 3), hours_cycle="month"),
            AttendanceGroup(name=PART_TIME, pattern="free"),
        )
    }
    for group in made.values():
        groups.save_group(actor, group)
    require_stored(groups.join_groups(actor, [(each, made[person.group], None) for person, each in members.items()]))


def stand_down(actor: User, employees: list[Employee], first: date, back: date) -> None:
    """They rest from the one date until the other, so those days need no facts."""
    if employees and first < back:
        group = AttendanceGroup(name="演示数据未覆盖", pattern="rest")
        groups.save_group(actor, group)
        rows = [(each, into, start) for each in employees for into, start in ((group, first), (None, back))]
        require_stored(groups.join_groups(actor, rows))
