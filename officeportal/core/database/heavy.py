"""Long computations take turns. Side by side they end no sooner, and each slows every quick request again."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from django.contrib.auth.models import User
from django.db import connection

from officeportal.core.threads import release_connection

# About 50 ms of work.
_LEAST_PERSON_DAYS = 5000
_running = RLock()
# So that someone's many reads take one place in the queue.
_by_user: defaultdict[int | None, RLock] = defaultdict(RLock)


@contextmanager
def taking_turns(actor: User, person_days: int) -> Iterator[None]:
    """Small work does not queue, nor does a transaction, whose locks others may be waiting for."""
    if person_days < _LEAST_PERSON_DAYS or connection.in_atomic_block:
        yield
        return
    release_connection()
    with _by_user[actor.pk], _running:
        yield
