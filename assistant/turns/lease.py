"""Whether the process that runs a turn is still there."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from assistant.models import Turn
from officeportal.core.processes import has_exited

RENEWAL_SECONDS = 1
LENGTH = timedelta(seconds=15)

_held: set[int] = set()


@contextmanager
def holding(turn: Turn) -> Iterator[None]:
    """This process's own turns outlast their lease, which cannot be renewed while an import holds SQLite's lock."""
    _held.add(turn.pk)
    try:
        yield
    finally:
        _held.discard(turn.pk)


def is_abandoned(turn: Turn) -> bool:
    if turn.status != Turn.Status.RUNNING or turn.pk in _held:
        return False
    return turn.alive_at < timezone.now() - LENGTH or has_exited(turn.worker)


def renew(turn_ids: list[int]) -> dict[int, Turn]:
    """Returns those that may go on, with what other processes have left for them."""
    running = Turn.objects.filter(pk__in=turn_ids, status=Turn.Status.RUNNING)
    running.update(alive_at=timezone.now())
    return running.only("stop_requested", "forms").in_bulk()
