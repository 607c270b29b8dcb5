"""Turns functions into types of job. `JOB_MODULES` lists the modules that hold them."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cache
from importlib import import_module
from typing import Generic, Literal, ParamSpec

from django.conf import settings
from django.utils import timezone
from django_stubs_ext import StrOrPromise

from officeportal.core.jobs.models import Job

Arguments = ParamSpec("Arguments")
# Each has a thread of its own, so a mail server that hangs and a long backup do not hold each other up.
Queue = Literal["default", "mail"]
# From now to the next run, or to None while the job is switched off.
NextRun = Callable[[datetime], datetime | None]


@dataclass(frozen=True)
class JobType(Generic[Arguments]):
    function: Callable[Arguments, str | None]
    # Stored in rows, so it stays when the function moves.
    name: str
    title: StrOrPromise
    queue: Queue
    next_run: NextRun | None

    def enqueue(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        """Stores a job in the current transaction, so that it runs only if its cause is committed."""
        arguments = inspect.signature(self.function).bind(*args, **kwargs).arguments
        Job.objects.create(name=self.name, queue=self.queue, arguments=arguments)

    def enqueue_each(self, values: Iterable[object]) -> None:
        """For a function of one argument: a job for each value, stored together."""
        bind = inspect.signature(self.function).bind
        jobs = (Job(name=self.name, queue=self.queue, arguments=bind(value).arguments) for value in values)
        Job.objects.bulk_create(jobs, 2000)


_types: dict[str, JobType[...]] = {}


def job(
    name: str, title: StrOrPromise, *, queue: Queue = "default", next_run: NextRun | None = None
) -> Callable[[Callable[Arguments, str | None]], JobType[Arguments]]:
    """The function takes JSON values. What a scheduled one returns is kept as its last result."""

    def register(function: Callable[Arguments, str | None]) -> JobType[Arguments]:
        _types[name] = job_type = JobType(function, name, title, queue, next_run)
        return job_type

    return register


@cache
def job_types() -> dict[str, JobType[...]]:
    for module in settings.JOB_MODULES:
        import_module(module)
    return _types


def daily_at(clock: time, now: datetime) -> datetime:
    """The next time that the company's wall clock shows `clock`."""
    today = datetime.combine(timezone.localdate(now), clock, timezone.get_default_timezone())
    return today if today > now else today + timedelta(days=1)
