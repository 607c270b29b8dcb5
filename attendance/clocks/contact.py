"""Notes that a clock has called. Anyone may call, so most calls write nothing and the list of strangers is short."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from attendance.clocks import protocol
from attendance.clocks.approval import is_in_its_network
from attendance.models import Clock

MOST_STRANGERS = 100
_NOTED_EVERY = timedelta(minutes=1)
# A clock calls every few seconds, so after this long it has been away.
AWAY = timedelta(minutes=3)


def find_clock(serial: str) -> Clock | None:
    return Clock.objects.filter(serial=serial).first()


def _departed_strangers() -> QuerySet[Clock]:
    return Clock.objects.filter(is_stranger=True, heard_at__lt=timezone.now() - AWAY).order_by("heard_at")


def _is_full() -> bool:
    return Clock.objects.filter(is_stranger=True).count() >= MOST_STRANGERS


def has_room_for_stranger() -> bool:
    return not _is_full() or _departed_strangers().exists()


@transaction.atomic
def list_stranger(serial: str, address: str) -> None:
    if _is_full():
        if not (departed := _departed_strangers().select_for_update().first()):
            return
        departed.delete()
    stranger = Clock(serial=serial, is_stranger=True, heard_at=timezone.now(), address=address[:64])
    stranger.zone_minutes = protocol.zone_minutes()
    Clock.objects.bulk_create([stranger], ignore_conflicts=True)


def news_of_call(clock: Clock, address: str, now: datetime, *, is_handshake: bool) -> dict[str, object]:
    """The fields that the call changes, if it is worth a write."""
    if not is_in_its_network(clock, address):
        is_noted = clock.refused_at and now - clock.refused_at < _NOTED_EVERY
        return {} if is_noted else {"refused_at": now, "refused_address": address[:64]}
    silence = now - clock.heard_at if clock.heard_at else timedelta.max
    news: dict[str, object] = {}
    if clock.is_approved and (is_handshake or silence > AWAY):
        news["backlog_at"] = now
    if is_handshake and clock.zone_minutes != protocol.zone_minutes():
        news["zone_minutes"] = protocol.zone_minutes()
    if news or silence >= _NOTED_EVERY:
        news |= {"heard_at": now, "address": address[:64]}
    return news


def note(clock: Clock, news: dict[str, object]) -> None:
    Clock.objects.filter(pk=clock.pk).update(**news)
