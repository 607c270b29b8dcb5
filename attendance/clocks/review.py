"""What HR does with clocks' records: count them after all, dismiss them, or move them to the right person."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from attendance.clocks.counting import Status, count_stored
from attendance.closing.guards import lock_people
from attendance.models import ClockRecord, Punch
from attendance.punches import storing
from officeportal.company import access
from officeportal.company.numbers import holders_of
from officeportal.core.errors import PortalError

_MOST_MOVED = 2000


@transaction.atomic
def count_records(actor: User, records: QuerySet[ClockRecord]) -> int:
    """At the time that the clock gave. Gives how many now count."""
    access.require_hr(actor)
    return count_stored(actor, records.exclude(status=Status.COUNTED).exclude(time=None))


def dismiss_records(actor: User, records: QuerySet[ClockRecord]) -> int:
    """They stay listed, or the clock's next resend would bring them back."""
    access.require_hr(actor)
    return records.filter(is_kept_aside=True).update(status=Status.DISMISSED, is_kept_aside=False)


@transaction.atomic
def move_records(actor: User, records: QuerySet[ClockRecord]) -> int:
    """For a number that was entered for the wrong person. Gives how many punches went to whoever has it now."""
    access.require_hr(actor)
    counted = list(records.filter(status=Status.COUNTED)[: _MOST_MOVED + 1])
    if len(counted) > _MOST_MOVED:
        raise PortalError(_("Move at most %(most)d punches at a time.") % {"most": _MOST_MOVED})
    holders = holders_of({record.number for record in counted})
    moves = [
        (record, people[0])
        for record in counted
        if len(people := holders[record.number]) == 1 and people[0].pk != record.employee_id
    ]
    lock_people({key for record, person in moves for key in (record.employee_id, person.pk) if key})
    for record, person in moves:
        assert record.time
        at_that_moment = Punch.objects.filter(time=record.time)
        punch = at_that_moment.filter(employee=record.employee_id).first() or Punch(time=record.time)
        if not at_that_moment.filter(employee=person).exists():
            punch.employee = person
            storing.save_punch(actor, punch)
        elif punch.pk:
            storing.delete_punch(actor, punch)
        record.employee = person
        record.save(update_fields=["employee"])
    return len(moves)
