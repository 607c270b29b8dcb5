"""Writes to shifts and to the company's policy."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from attendance.closing.guards import ClosedMonths, refusal
from attendance.models import Policy, Shift
from attendance.rules.shifts import format_hours, looks_like_hours, parse_hours
from attendance.scheduling import rota
from officeportal.company import access
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import last_of_month, plain


@transaction.atomic
def save_shift(actor: User, shift: Shift) -> None:
    """Closed months keep their stored results, so a shift that they used may still change."""
    access.require_hr(actor)
    former_hours = Shift.objects.filter(pk=shift.pk).values_list("hours", flat=True).first()
    shift.name, shift.hours = plain(shift.name), format_hours(parse_hours(shift.hours))
    if shift.name == former_hours and not Shift.objects.filter(name=shift.hours).exists():
        shift.name = shift.hours
    validate(shift)
    shift.save()
    if former_hours not in (None, shift.hours):
        rota.refuse_overlaps()


def delete_shift(actor: User, shift: Shift) -> None:
    access.require_hr(actor)
    shift.delete()


def ensure_shift(actor: User, text: str, *, name: str = "", check_next_to_leave: bool = True) -> Shift:
    """The shift of this name or with these hours. A new one is called `name`, or after its hours."""
    access.require_hr(actor)
    name = plain(name)
    if shift := Shift.objects.filter(name__iexact=name or plain(text)).first():
        return shift
    if not looks_like_hours(text):
        raise PortalError(
            _("Shift “%(text)s” was not found. Give a shift's name (%(names)s), or hours such as 09:00-18:00.")
            % {"text": text, "names": "; ".join(Shift.objects.values_list("name", flat=True)[:10])},
            "not_found",
        )
    hours = format_hours(parse_hours(text))
    if not name:
        alike = Shift.objects.filter(hours=hours, check_next_to_leave=check_next_to_leave).order_by("pk")
        if shift := Shift.objects.filter(name=hours).first() or alike.first():
            return shift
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
    policy.save()
    if policy.default_shift_id != former.default_shift_id:
        rota.refuse_overlaps()
