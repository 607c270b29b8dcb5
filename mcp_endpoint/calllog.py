"""The call log. A thread of its own stores the entries in batches, so no call waits for the log or fails by it."""

import atexit
import logging
import threading
import time
from collections import deque
from datetime import datetime
from functools import cache

from django.db import connection

from mcp_endpoint.models import ToolCall

logger = logging.getLogger(__name__)

_BATCH_SECONDS = 0.1
_RETRY_SECONDS = 5
# While the database is away entries wait here, and the oldest give way.
_waiting: deque[ToolCall] = deque(maxlen=20_000)
_arrived = threading.Event()
_storing = threading.Lock()


def record(entry: ToolCall) -> None:
    _start_writer()
    _waiting.append(entry)
    _arrived.set()


def flush() -> bool:
    """Stores what waits, and says whether that worked."""
    with _storing:
        batch = [_waiting.popleft() for _each in range(len(_waiting))]
        try:
            ToolCall.objects.bulk_create(batch, batch_size=500)
        except Exception as error:
            logger.warning("%d entries of the call log could not be stored yet: %r", len(batch), error)
            _waiting.extend(batch)
            return False
    return True


def prune(before: datetime) -> int:
    """Deletes older entries in steps, so that clock-ins are not held up meanwhile, and counts them."""
    old, total = ToolCall.objects.filter(time__lt=before), 0
    while deleted := ToolCall.objects.filter(pk__in=old.values("pk")[:10_000]).delete()[0]:
        total += deleted
    return total


def _keep_storing() -> None:
    while _arrived.wait():
        time.sleep(_BATCH_SECONDS)
        _arrived.clear()
        stored = flush()
        if connection.vendor != "sqlite":
            connection.close()
        if not stored:
            time.sleep(_RETRY_SECONDS)
            _arrived.set()


@cache
def _start_writer() -> None:
    threading.Thread(target=_keep_storing, name="call-log", daemon=True).start()
    atexit.register(flush)
