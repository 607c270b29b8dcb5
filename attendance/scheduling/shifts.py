"""Writes to shifts and to the company's policy."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from attendance.closing.guards import ClosedMonths, lock_months, refusal
from attendance.models import AttendanceGroup, Policy, Shift
from attendance.reports.facts import shift_rules
from attendance.rules.groups import NoShift, read_day
from attendance.rules.shifts import format_hours, looks_like_hours, parse_hours
from attendance.scheduling.notices import telling_of_changes
from attendance.scheduling.overlaps import refuse_overlapping_pattern, refuse_overlaps
from officeportal.company import access, directory
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import last_of_month, plain


@transaction.atomic
def save_shift(actor: User, shift: Shift) -> None:
    """Closed months keep their stored results, so a shift that they used may still change."""
    access.require_hr(actor)
    lock_months(alone=shift.pk is not None)
    former = Shift.objects.filter(pk=shift.pk).first()
    shift.name, shift.hours = plain(shift.name), format_hours(parse_hours(shift.hours))
    if former and shift.name == former.hours and not Shift.objects.filter(name=shift.hours).exists():
        shift.name = shift.hours
    validate(shift)
    if former is None:
        shift.save_as(actor)
        return
    has_moved = shift.hours != former.hours
    with telling_of_changes(actor, _staff() if has_moved else ()):
        shift.save_as(actor)
        _follow_in_patterns(actor, former, shift)
        if has_moved:
            refuse_overlaps()


def _staff() -> list[Employee]:
    return list(directory.without_leavers(Employee.objects.all()))


def _follow_in_patterns(actor: User, former: Shift, shift: Shift) -> None:
    shifts = shift_rules()
    for group in _groups_working(former):
        if shift.name != former.name:
            require_pattern_name(shift.name)
            group.pattern = "|".join(shift.name if day == former.name else day for day in group.days)
            group.save_as(actor)
        refuse_overlapping_pattern(group.as_rule(shifts))


def _groups_working(shift: Shift) -> list[AttendanceGroup]:
    return [group for group in AttendanceGroup.objects.all() if shift.name in map(read_day, group.days)]


def require_pattern_name(name: str) -> None:
    if "|" in name or read_day(name) != name:
        raise PortalError(_("A shift in a pattern cannot be called “%(name)s”. Give it another name.") % {"name": name})


@transaction.atomic
def delete_shift(actor: User, shift: Shift) -> None:
    access.require_hr(actor)
    lock_months(alone=True)
    if groups := _groups_working(shift):
        raise PortalError(
            _("%(shift)s is in the pattern of: %(groups)s. Take it out of there first.")
            % {"shift": shift, "groups": ", ".join(map(str, groups))},
            "conflict",
        )
    shift.delete()


def unknown_shift(text: str) -> PortalError:
    return PortalError(
        _("Shift “%(text)s” was not found. Give a shift's name (%(names)s), or hours such as 09:00-18:00.")
        % {"text": text, "names": "; ".join(Shift.objects.values_list("name", flat=True)[:10])},
        "not_found",
    )


def ensure_plan(actor: User, day: str | NoShift | None) -> Shift | NoShift | None:
    """For what `read_day` gives."""
    return ensure_shift(actor, day) if isinstance(day, str) else day


def find_shift(text: str, *, check_next_to_leave: bool | None = None) -> Shift | None:
    """The one of this name, else one with these hours: by default, rather one that checks punches next to leave."""
    if (named := Shift.objects.filter(name__iexact=plain(text)).first()) or not looks_like_hours(text):
        return named
    hours = format_hours(parse_hours(text))
    alike = Shift.objects.filter(hours=hours).order_by("every_span", "-check_next_to_leave", "pk")
    if check_next_to_leave is not None:
        alike = alike.filter(check_next_to_leave=check_next_to_leave)
    return Shift.objects.filter(name=hours).first() or alike.first()


def ensure_shift(actor: User, text: str, *, name: str = "", check_next_to_leave: bool = True) -> Shift:
    """The shift of this name or with these hours. A new one is called `name`, or after its hours."""
    access.require_hr(actor)
    if name := plain(name):
        shift = Shift.objects.filter(name__iexact=name).first()
    else:
        shift = find_shift(text, check_next_to_leave=check_next_to_leave)
    if shift:
        return shift
    if not looks_like_hours(text):
        raise unknown_shift(text)
    hours = format_hours(parse_hours(text))
    shift = Shift(name=name or hours, hours=hours, check_next_to_leave=check_next_to_leave)
    save_shift(actor, shift)
    return shift


@transaction.atomic
def save_policy(actor: User, policy: Policy) -> None:
    access.require_hr(actor)
    validate(policy)
    closed, former = ClosedMonths(), Policy.current()
    earlier, later = sorted(each.attendance_start or date.min for each in (former, policy))
    for month in sorted(closed.months):
        if max(earlier, month) < later and earlier <= last_of_month(month):
            raise refusal(month)
    has_new_default = policy.default_shift_id != former.default_shift_id
    with telling_of_changes(actor, _staff() if has_new_default else ()):
        policy.save()
        if has_new_default:
            refuse_overlaps()
