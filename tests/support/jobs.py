from typing import get_args

from officeportal.core.jobs.registry import Queue
from officeportal.core.jobs.worker import Worker


def run_jobs():
    """Runs those that are due, on the test's own thread, which sees what it has not committed."""
    while any(Worker().run_next(queue) for queue in get_args(Queue)):
        pass
