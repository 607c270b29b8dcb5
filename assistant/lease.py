"""Whether the process that runs a turn is still there."""

import os
import socket
from datetime import timedelta

from django.utils import timezone

from assistant.models import Turn

RENEWAL_SECONDS = 1
LENGTH = timedelta(seconds=15)
# Containers may share a host name, and not their process IDs.
_MACHINE = f"{socket.gethostname()} {os.path.basename(os.path.realpath('/proc/self/ns/pid'))}"


def this_worker() -> str:
    return f"{_MACHINE} {os.getpid()}"


def _has_exited(worker: str) -> bool:
    machine, _space, process = worker.rpartition(" ")
    if machine != _MACHINE or os.name != "posix":
        return False
    try:
        os.kill(int(process), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def is_abandoned(turn: Turn) -> bool:
    return turn.status == Turn.Status.RUNNING and (turn.alive_at < timezone.now() - LENGTH or _has_exited(turn.worker))


def renew(turn_ids: list[int]) -> dict[int, Turn]:
    """Returns those that may go on, with what other processes have left for them."""
    running = Turn.objects.filter(pk__in=turn_ids, status=Turn.Status.RUNNING)
    running.update(alive_at=timezone.now())
    return running.only("stop_requested", "forms").in_bulk()
