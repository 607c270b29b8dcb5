"""Keeps bookings in step with the staff list."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from meetingrooms.bookings.storing import release, sole_writer, store_cancelled
from meetingrooms.invitations.notices import announce
from meetingrooms.models import Booking
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.company.signals import employee_saved


@receiver(employee_saved)
def follow_employee(actor: User, employee: Employee, previous: Employee | None, **kwargs: Any) -> None:
    new_sign_in = previous is not None and previous.user_id != employee.user_id
    if previous and new_sign_in:
        Booking.objects.filter(organizer=previous.user_id).update(organizer=employee.user)
    has_last_day = employee.end_date or employee.earlier_employment
    if has_last_day and (new_sign_in or not previous or previous.periods != employee.periods):
        with sole_writer():
            away = Booking.objects.live().filter(organizer=employee.user, date__gt=employee.periods[0][1])
            for period in employee.periods[1:]:
                away = away.exclude(date__range=period)
            reason = _("It is after the organiser's last day.")
            # Colleagues may not know yet that someone is leaving.
            announce(actor, store_cancelled(actor, away, reason), reason, invitees_hear_reason=False)


@receiver(post_delete, sender=Employee)
def release_for_deleted(instance: Employee, **kwargs: Any) -> None:
    if not instance.user.is_superuser:
        with sole_writer():
            release(access.operator(), Booking.objects.coming().filter(organizer=instance.user))
