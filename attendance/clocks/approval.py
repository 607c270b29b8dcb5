"""Which clocks may send punches, and from where."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.models import Clock, ClockRecord
from officeportal.company import access
from officeportal.core.addresses import format_networks, is_in_networks, parse_networks
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import plain

_SET_BY_HR = ["serial", "name", "is_approved", "network", "silence_minutes", "is_stranger"]


def is_in_its_network(clock: Clock, address: str) -> bool:
    return not clock.network or is_in_networks(address, parse_networks(clock.network))


@transaction.atomic
def save_clock(actor: User, clock: Clock) -> None:
    access.require_hr(actor)
    stored = Clock.objects.select_for_update(no_key=True).filter(pk=clock.pk).first()
    if clock.pk and not stored:
        raise PortalError(_("This clock is no longer listed. Add it by its serial number."), "not_found")
    clock.serial, clock.name, clock.is_stranger = plain(clock.serial).upper(), plain(clock.name), False
    clock.network = format_networks(parse_networks(clock.network))
    validate(clock)
    changed = list(_SET_BY_HR)
    if stored and (stored.is_approved, stored.network) != (clock.is_approved, clock.network):
        # What it could not send so far will now come late.
        clock.backlog_at, clock.refused_at = timezone.now(), None
        changed += ["backlog_at", "refused_at"]
    # The other fields may have changed since the form was drawn.
    clock.save(update_fields=changed if stored else None)


@transaction.atomic
def approve_clock(actor: User, serial: str, name: str | None = None, network: str | None = None) -> Clock:
    """Whether or not it has called yet. What is not given stays as it is."""
    clock = Clock.objects.filter(serial=plain(serial).upper()).first() or Clock(serial=serial)
    clock.is_approved = True
    clock.name = clock.name if name is None else name
    clock.network = clock.network if network is None else network
    save_clock(actor, clock)
    return clock


@transaction.atomic
def delete_clock(actor: User, clock: Clock) -> None:
    access.require_hr(actor)
    Clock.objects.select_for_update().filter(pk=clock.pk).exists()
    if ClockRecord.objects.filter(clock=clock).exists():
        message = _("%(clock)s has sent punches, so it stays listed. To retire it, untick “Approved”.")
        raise PortalError(message % {"clock": clock}, "conflict")
    clock.delete()
