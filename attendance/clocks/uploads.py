"""Stores what an approved clock has sent."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db import transaction

from attendance.clocks import protocol
from attendance.clocks.counting import TOLERANCE, Status, count, set_status
from attendance.clocks.protocol import Line
from attendance.clocks.timekeeping import check_time
from attendance.models import Clock, ClockRecord
from officeportal.company import access
from officeportal.core.errors import PortalError


def receive(clock: Clock, lines: Iterable[Line], received_at: datetime) -> None:
    """When it returns, each line is a punch or is kept aside. A resend takes no lock, so it holds nobody up."""
    if new := _unseen(clock, lines):
        _store(clock, new, received_at)


def _unseen(clock: Clock, lines: Iterable[Line]) -> list[Line]:
    distinct = list(dict.fromkeys(lines))
    records = ClockRecord.objects.filter(clock=clock)
    stored = records.filter(time__in={line.time for line in distinct if line.time}).values_list("number", "time")
    known = {(number, time and time.timestamp()) for number, time in stored}
    if damaged := [line.number for line in distinct if line.time is None]:
        known.update(records.filter(time=None, number__in=damaged).values_list("number", "time"))
    return [line for line in distinct if (line.number, line.time and line.time.timestamp()) not in known]


@transaction.atomic
def _store(clock: Clock, lines: Sequence[Line], received_at: datetime) -> None:
    """Another process may be storing the same lines, so both inserts skip what is there."""
    approved = Clock.objects.select_for_update(no_key=True).filter(pk=clock.pk, is_approved=True).first()
    if approved is None:
        raise PortalError("Not approved", "forbidden")
    records = [ClockRecord(clock=clock, number=number, time=time, received_at=received_at) for number, time in lines]
    for record in records:
        if record.time is None:
            set_status(record, Status.DAMAGED)
        elif record.time > received_at + TOLERANCE:
            set_status(record, Status.FUTURE)
    count(access.operator(), [record for record in records if not record.status])
    ClockRecord.objects.bulk_create(map(_without_id_card, records), ignore_conflicts=True)
    check_time(approved, [line.time for line in lines if line.time], received_at)


def _without_id_card(record: ClockRecord) -> ClockRecord:
    """Some clocks number a stranger by their ID card. One that HR has entered as a person's number is stored anyway."""
    if record.employee_id is None and protocol.is_id_card(record.number):
        record.number, record.time = protocol.damaged(f"{record.number} {record.time:%Y-%m-%d %H:%M:%S}")
        set_status(record, Status.DAMAGED)
    return record
