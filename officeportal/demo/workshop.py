"""The demo company's attendance groups, and the workshop's approvals."""

from datetime import date, timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from attendance.flows.upkeep import save_flow
from attendance.models import ApprovalFlow, AttendanceGroup, Shift
from attendance.reports.facts import load_schedules
from attendance.requests import approval, filing
from attendance.requests.drafts import Draft
from attendance.scheduling import groups, shifts
from attendance.scheduling.patterns import STARTING_POINTS
from officeportal.company.models import Employee
from officeportal.core.notation import dates_between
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
        group.corrections_per_month, group.correction_days = 3, 7
        groups.save_group(actor, group)
    require_stored(groups.join_groups(actor, [(each, made[person.group], None) for person, each in members.items()]))


def add_approvals(actor: User, employees: dict[DemoPerson, Employee]) -> None:
    """The workshop's leave goes on from the manager to HR. One request waits at each step."""
    if not (members := {person.code: employee for person, employee in employees.items() if person.group}):
        return
    head = members["E49001"]
    steps = [ApprovalFlow.MANAGER, ApprovalFlow.HR]
    save_flow(actor, ApprovalFlow(department=head.department, steps=steps, cc=[head.pk]))
    _ask_for_a_shift_off(members["E49002"], "陪家人看病")
    passed_on = _ask_for_a_shift_off(members["E49012"], "回老家办事")
    approval.decide(members["E49011"].user, [passed_on], approve=True, comment="已安排顶班")


def _ask_for_a_shift_off(employee: Employee, reason: str) -> int:
    first = max(timezone.localdate(), employee.periods[-1][0]) + timedelta(days=3)
    days = dates_between(first, first + timedelta(days=14))
    schedule = load_schedules([employee], days[0], days[-1])[employee.pk]
    draft = Draft(employee, "personal", next(filter(schedule.shift_on, days)), reason=reason)
    return filing.submit(employee.user, draft)[0].pk


def stand_down(actor: User, employees: list[Employee], first: date, back: date) -> None:
    """They rest from the one date until the other, so those days need no facts."""
    if employees and first < back:
        group = AttendanceGroup(name="演示数据未覆盖", pattern="rest")
        groups.save_group(actor, group)
        rows = [(each, into, start) for each in employees for into, start in ((group, first), (None, back))]
        require_stored(groups.join_groups(actor, rows))
