"""A job's way through its statuses. Each step is a conditional UPDATE, which only one of several processes wins.

Each look for work is a read, so an idle worker never takes SQLite's write lock.
"""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from officeportal.core import roles
from officeportal.core.jobs.models import Job, JobSchedule
from officeportal.core.processes import has_exited, this_worker

LEASE = timedelta(seconds=30)
# The pause starts at 5 seconds and triples, so the last attempt comes about 14 hours after the first.
MOST_ATTEMPTS = 10
_FIRST_PAUSE = timedelta(seconds=5)
INTERRUPTED = gettext_noop("The portal stopped while this job was running.")
_OVERDUE = timedelta(minutes=10)

_Status = Job.Status


def _unchanged(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=job.status, attempts=job.attempts, worker=job.worker)


def claim_next(queue: str) -> Job | None:
    due = Job.objects.filter(status__in=Job.QUEUED, queue=queue, due_at__lte=timezone.now()).order_by("due_at", "pk")
    while job := due.first():
        as_read = _unchanged(job)
        job.status, job.attempts, job.worker = _Status.RUNNING, job.attempts + 1, this_worker()
        # The lease starts inside the transaction, which on SQLite may have waited long for an import.
        with transaction.atomic():
            lease = timezone.now() + LEASE
            if as_read.update(status=job.status, attempts=job.attempts, worker=job.worker, due_at=lease):
                return job
    return None


@transaction.atomic
def finish(job: Job, result: str) -> None:
    now = timezone.now()
    _unchanged(job).update(status=_Status.DONE, cause="", finished_at=now)
    if JobSchedule.objects.filter(name=job.name).update(succeeded_at=now, result=result):
        # This run has made up for them.
        Job.objects.filter(name=job.name, status=_Status.FAILED).delete()


def fail(job: Job, cause: str) -> None:
    _give_back(_unchanged(job), job.attempts, cause, _FIRST_PAUSE * 3 ** (job.attempts - 1))


def _give_back(row: QuerySet[Job], attempts: int, cause: str, pause: timedelta) -> None:
    if attempts < MOST_ATTEMPTS:
        row.update(status=_Status.RETRYING, cause=cause, due_at=timezone.now() + pause)
    else:
        row.update(status=_Status.FAILED, cause=cause, finished_at=timezone.now())


def keep_leases(held: Collection[int]) -> None:
    """Renews those of this process's running jobs, and queues again the jobs whose worker has died."""
    for job in Job.objects.filter(status=_Status.RUNNING):
        left = job.due_at - timezone.now()
        if job.pk in held:
            if left < LEASE * 2 / 3:
                with transaction.atomic():
                    _unchanged(job).update(due_at=timezone.now() + LEASE)
        elif left < timedelta() or has_exited(job.worker):
            _give_back(_unchanged(job).filter(due_at=job.due_at), job.attempts, INTERRUPTED, timedelta())


def retry(actor: User, jobs: QuerySet[Job]) -> int:
    """Starts those that are in trouble afresh, and counts them."""
    roles.require_hr(actor)
    in_trouble = jobs.filter(status__in=Job.IN_TROUBLE)
    return in_trouble.update(status=_Status.WAITING, attempts=0, cause="", due_at=timezone.now(), finished_at=None)


def discard(actor: User, job: Job) -> None:
    roles.require_hr(actor)
    job.delete()


def is_stalled() -> bool:
    """Whether work is long overdue and none is being done, as when no process runs jobs."""
    now = timezone.now()
    overdue = Job.objects.filter(status__in=Job.QUEUED, due_at__lt=now - _OVERDUE)
    return overdue.exists() and not Job.objects.filter(status=_Status.RUNNING, due_at__gt=now).exists()


def prune(before: datetime) -> None:
    Job.objects.filter(finished_at__lt=before).delete()
