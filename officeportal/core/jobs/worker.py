"""Runs jobs on threads of this process."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Self, get_args

from django.db import Error as DatabaseError

from officeportal.core.errors import PortalError
from officeportal.core.jobs import queue, schedules
from officeportal.core.jobs.models import Job
from officeportal.core.jobs.registry import Queue, job_types
from officeportal.core.outages import storage
from officeportal.core.text import storable
from officeportal.core.threads import release_connection

logger = logging.getLogger(__name__)

_POLL_SECONDS = 1
_OUTAGE_SECONDS = 5
_STOP_SECONDS = 2


class Worker:
    """A context manager. A job that outlasts the stop is cut off, and runs again after the next start."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._held: set[int] = set()
        self._threads: list[threading.Thread] = []
        self._has_schedules = False

    def __enter__(self) -> Self:
        job_types()
        steps: dict[str, Callable[[], bool]] = {name: partial(self.run_next, name) for name in get_args(Queue)}
        for name, step in (steps | {"upkeep": self._keep_up}).items():
            self._threads.append(threading.Thread(target=self._repeat, args=[step], name=f"jobs-{name}", daemon=True))
            self._threads[-1].start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _repeat(self, step: Callable[[], bool]) -> None:
        pause = 0
        while not self._stopping.wait(pause):
            try:
                pause = 0 if step() else _POLL_SECONDS
            except Exception as error:
                is_outage = storage.report_full_disk(error) or isinstance(error, DatabaseError)
                logger.warning("Jobs cannot be run just now: %r", error, exc_info=not is_outage)
                pause = _OUTAGE_SECONDS
            finally:
                release_connection()

    def _keep_up(self) -> bool:
        if not self._has_schedules:
            schedules.add_missing()
            self._has_schedules = True
        queue.keep_leases(self._held)
        schedules.enqueue_due()
        return False

    def run_next(self, queue_name: str) -> bool:
        """False if no job was due."""
        if (job := queue.claim_next(queue_name)) is None:
            return False
        self._held.add(job.pk)
        try:
            _run(job)
        finally:
            self._held.discard(job.pk)
        return True


def _run(job: Job) -> None:
    try:
        result = job_types()[job.name].function(**job.arguments)
    except Exception as error:
        # The text of an expected error may hold an address, so it goes to the admin and not to the log.
        full = storage.report_full_disk(error)
        is_expected = full or isinstance(error, PortalError | OSError)
        message = "Job %s #%d failed in attempt %d: %s"
        logger.warning(message, job.name, job.pk, job.attempts, type(error).__name__, exc_info=not is_expected)
        cause = error.message if isinstance(error, PortalError) else full or f"{type(error).__name__}: {error}"
        queue.fail(job, storable(cause)[:1000])
    else:
        queue.finish(job, result or "")
