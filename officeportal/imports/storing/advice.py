"""What HR still has to set after an import, because no file says it."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from attendance.models import BalanceAdjustment, GroupMembership, LeaveType, Policy, Shift, ShiftAssignment
from attendance.rules.claims import OVERTIME
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR
from officeportal.imports.storing.context import ImportContext

_MOST_NAMED = 20


def some_of(things: list[str]) -> str:
    return ", ".join(things[:_MOST_NAMED]) + (", …" if things[_MOST_NAMED:] else "")


def advice(context: ImportContext, shifts: list[Shift], leave_types: list[LeaveType]) -> Iterator[str]:
    """`shifts` and `leave_types` are those that the import added."""
    policy, batch = Policy.current(), context.batch
    if batch.has_report:
        yield from _export_advice(context, policy, shifts)
    elif batch.approvals:
        yield from _overtime_advice(context, policy)
    if batch.enrolled and context.new_people:
        yield _(
            "A clock's report has no shifts, so its new people have the default one. If they work another, give them a "
            "usual shift, a group or a rota."
        )
    if leave_types:
        yield _("New leave types: %(types)s. Check how each is counted under Leave types.") % {
            "types": some_of(list(map(str, leave_types)))
        }
    if context.report.counts["balances", "created"] + context.report.counts["balances", "updated"]:
        years = {row.year for row in batch.balances if FIRST_YEAR <= row.year <= LAST_YEAR}
        carried = BalanceAdjustment.objects.filter(origin=BalanceAdjustment.Origin.CARRIED_OUT, year__in=years)
        for year in carried.values_list("year", flat=True).distinct():
            yield _("Leave of %(year)d has been carried over. Carry it over again to move these balances instead.") % {
                "year": year
            }
    if nameless := [person.code for person in context.new_people if person.name == person.code]:
        yield _("These new people are named after their number until a roster gives their names: %(people)s.") % {
            "people": some_of(nameless)
        }
    if any(person.hire_date is None for person in context.new_people):
        yield _("Annual leave needs hire dates, and approvals need managers. Import a roster that has them.")
    if context.new_people and policy.attendance_start is None:
        yield _("Set the date on which attendance starts under Attendance policy, or earlier days count as absent.")


def _group_advice(context: ImportContext) -> Iterator[str]:
    if open_ended := [group.name for group in context.new_groups if not group.pattern]:
        yield _(
            "These new groups have no pattern, so their people's days after the export are unscheduled. Give them one "
            "under Attendance groups, or keep a rota: %(groups)s."
        ) % {"groups": some_of(open_ended)}
    if patterned := [group.name for group in context.new_groups if group.pattern]:
        yield _(
            "These new groups got the pattern that the export shows. Check it under Attendance groups: %(groups)s."
        ) % {"groups": some_of(patterned)}


def _overtime_advice(context: ImportContext, policy: Policy) -> Iterator[str]:
    rows = (*context.batch.requests, *(approval.request for approval in context.batch.approvals))
    if any(row.type == OVERTIME for row in rows) and not (policy.overtime_minimum or policy.overtime_step):
        yield _("If overtime has a daily minimum or is counted in steps, set them under Attendance policy.")


def _export_advice(context: ImportContext, policy: Policy, shifts: list[Shift]) -> Iterator[str]:
    if unbroken := [str(shift) for shift in shifts if "," not in shift.hours]:
        yield _(
            "The export does not state lunch breaks, so leave in hours comes out wrong until you add them under "
            "Shifts, as in 08:30-12:00,13:30-18:00: %(shifts)s."
        ) % {"shifts": some_of(unbroken)}
    if shifts:
        yield _(
            "The export does not state grace periods or flexible hours. Set any under Shifts, where the new ones have "
            "“check punches next to leave” switched off."
        )
    yield from _overtime_advice(context, policy)
    yield from _group_advice(context)
    staying = [person for person in context.new_people if not person.end_date]
    scheduled = (ShiftAssignment.objects.all(), GroupMembership.objects.exclude(group=None)) if staying else ()
    steady = {person for rows in scheduled for person in rows.values_list("employee", flat=True)}
    if unsteady := [str(person) for person in staying if person.pk not in steady]:
        yield _(
            "These people work no shift or several in the export, so on other days they have the default shift. Give "
            "them a usual shift or a rota, or exempt them from punching: %(people)s."
        ) % {"people": some_of(unsteady)}
    if leavers := [f"{person} {person.end_date}" for person in context.new_people if person.end_date]:
        yield _("A leaver's last day is taken to be their last shift in the export. Check: %(people)s.") % {
            "people": some_of(leavers)
        }
