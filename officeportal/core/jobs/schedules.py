"""Queues each scheduled job once for the company: when it is due, or as soon after that as a process is up."""

from django.db import transaction
from django.utils import timezone

from officeportal.core.jobs.models import Job, JobSchedule
from officeportal.core.jobs.registry import job_types


def add_missing() -> None:
    """A job that has never run is due at once."""
    now = timezone.now()
    scheduled = [name for name, each in job_types().items() if each.next_run and each.next_run(now)]
    JobSchedule.objects.bulk_create([JobSchedule(name=name, due_at=now) for name in scheduled], ignore_conflicts=True)


def add(name: str) -> None:
    """For a job that may have been switched off when the process started."""
    JobSchedule.objects.get_or_create(name=name, defaults={"due_at": timezone.now()})


def enqueue_due() -> None:
    now = timezone.now()
    for schedule in JobSchedule.objects.filter(name__in=job_types(), due_at__lte=now).order_by("name"):
        job_type = job_types()[schedule.name]
        if job_type.next_run and (next_run := job_type.next_run(now)):
            with transaction.atomic():
                claimed = JobSchedule.objects.filter(name=schedule.name, due_at=schedule.due_at).update(due_at=next_run)
                if claimed and not Job.objects.filter(name=schedule.name, finished_at=None).exists():
                    job_type.enqueue()
