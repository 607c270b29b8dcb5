from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from officeportal.core.errors import PortalError
from officeportal.core.jobs import queue, registry, schedules
from officeportal.core.jobs.models import Job, JobSchedule
from officeportal.core.notation import format_moment, parse_moment
from tests.pages.reading import Reader
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.django_db
JOBS = "/admin/jobs/job/"


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(parse_moment("2026-03-18 10:00").timestamp(), tick=False)
    return time_machine


@pytest.fixture
def errand():
    """A type of job that notes its runs in `errand.runs`, and raises what is in `errand.errors`."""

    def errand(number: int):
        errand.runs.append(number)
        if errand.errors:
            raise errand.errors.pop()

    errand.runs, errand.errors = [], []
    errand.enqueue = registry.job("errand", "An errand")(errand).enqueue
    yield errand
    del registry.job_types()["errand"]


def test_it_runs_a_job_once_and_only_if_its_cause_is_kept(errand):
    errand.enqueue(1)
    with transaction.atomic():
        errand.enqueue(2)
        transaction.set_rollback(True)
    errand.enqueue(number=3)

    run_jobs()
    run_jobs()

    assert errand.runs == [1, 3]


def test_it_backs_off_and_gives_up_after_ten_attempts(errand, clock):
    errand.errors = [OSError("No route")] * 10
    errand.enqueue(1)
    pauses = []

    run_jobs()
    while (job := Job.objects.get()).status == "retrying":
        pauses.append((job.due_at - timezone.now()).seconds)
        clock.move_to(job.due_at.timestamp() - 1, tick=False)
        run_jobs()
        assert len(errand.runs) == len(pauses)
        clock.shift(1)
        run_jobs()

    assert pauses == [5, 15, 45, 135, 405, 1215, 3645, 10935, 32805]
    assert (job.status, job.cause, len(errand.runs)) == ("failed", "OSError: No route", 10)


def test_it_goes_on_past_a_job_that_cannot_be_run(errand):
    Job.objects.create(name="of-a-removed-app", queue="default")
    errand.errors = [ValueError("a\0b")]
    errand.enqueue(1)
    errand.enqueue(2)

    run_jobs()

    assert list(Job.objects.order_by("pk").values_list("status", flat=True)) == ["retrying", "retrying", "done"]


def test_it_takes_a_job_from_a_silent_worker_and_ignores_that_workers_late_word(errand, clock):
    errand.enqueue(1)
    silent = queue.claim_next("default")

    clock.shift(queue.LEASE)
    queue.keep_leases([])
    assert queue.claim_next("default") is None
    clock.shift(1)
    queue.keep_leases([])
    run_jobs()
    queue.fail(silent, "Too late")

    assert (errand.runs, Job.objects.get().status) == ([1], "done")


def test_it_keeps_a_long_job_with_the_worker_that_holds_it(errand, clock):
    errand.enqueue(1)
    held = queue.claim_next("default")
    for _ in range(10):
        clock.shift(queue.LEASE / 2)
        queue.keep_leases([held.pk])
        queue.keep_leases([])
    assert Job.objects.get().status == "running"


def test_it_gives_up_on_a_job_that_keeps_killing_its_process(errand, clock):
    errand.enqueue(1)
    while queue.claim_next("default"):
        clock.shift(queue.LEASE * 2)
        queue.keep_leases([])
    assert Job.objects.values_list("status", "attempts", "cause").get() == ("failed", 10, queue.INTERRUPTED)


@pytest.mark.django_db(transaction=True)
def test_it_gives_each_job_to_one_of_several_workers(clock):
    # A queue that no portal of another test serves, and a lease that is not over by that portal's clock.
    clock.move_to(parse_moment("2199-01-01 00:00").timestamp(), tick=False)
    jobs = Job.objects.bulk_create(Job(name="errand", queue="race") for _ in range(60))

    def claim_all(_worker):
        claimed = [job.pk for job in iter(lambda: queue.claim_next("race"), None)]
        connection.close()
        return claimed

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pk for claimed in pool.map(claim_all, range(4)) for pk in claimed) == [job.pk for job in jobs]


def test_it_only_reads_while_idle(errand):
    errand.errors = [OSError()]
    errand.enqueue(1)
    schedules.add_missing()
    schedules.enqueue_due()
    run_jobs()

    with CaptureQueriesContext(connection) as queries:
        run_jobs()
        queue.keep_leases([])
        schedules.enqueue_due()

    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_it_runs_a_scheduled_job_once_a_night_and_once_after_downtime(clock):
    def runs_by(moment):
        clock.move_to(parse_moment(moment).timestamp(), tick=False)
        for _process in range(2):
            schedules.add_missing()
            schedules.enqueue_due()
            run_jobs()
        return Job.objects.filter(name="prune", status="done").count()

    moments = ["2026-03-18 10:00", "2026-03-19 02:59", "2026-03-19 03:00", "2026-03-19 23:00", "2026-03-25 12:00"]
    assert list(map(runs_by, moments)) == [1, 1, 2, 2, 3]
    assert format_moment(JobSchedule.objects.get(name="prune").due_at) == "2026-03-26 03:00"


def test_it_does_not_pile_up_runs_behind_one_that_is_unfinished(clock):
    schedules.add_missing()
    for _night in range(3):
        schedules.enqueue_due()
        clock.shift(timedelta(days=1))
    assert Job.objects.filter(name="prune").count() == 1


def test_it_shows_hr_a_failed_job_with_its_cause_and_tries_it_again(people, errand):
    errand.errors = [PortalError("<b>The disk</b> is full.")]
    errand.enqueue(1)
    errand.enqueue(2)
    run_jobs()
    hr = Reader(people.hr)

    [warning] = hr.get("/admin/").select(f".warning:has(a[href^='{JOBS}'])")
    assert "1 job has failed." in warning.text
    listing = Reader(people.hr).client.get(warning.a["href"])
    assert [job.cause for job in listing.context["cl"].result_list] == ["<b>The disk</b> is full."]
    assert "&lt;b&gt;The disk" in listing.text

    page = hr.post(JOBS, action="retry", _selected_action=list(Job.objects.values_list("pk", flat=True)))
    run_jobs()

    assert (page.texts(".messagelist li"), errand.runs) == (["Jobs started again: 1."], [1, 2, 1])
    assert hr.get("/admin/").select(f".warning a[href^='{JOBS}']") == []


def test_it_keeps_jobs_from_others_and_their_arguments_from_all(people, errand):
    errand.enqueue(424242)
    assert Reader(people.manager).get(JOBS).status == 403
    with pytest.raises(PortalError, match="Only HR"):
        queue.retry(people.manager, Job.objects.all())
    hr = Reader(people.hr)
    assert "424242" not in str(hr.get(f"{JOBS}{Job.objects.get().pk}/change/"))
    assert hr.get(JOBS, arguments__number=424242).status == 400


def test_it_warns_when_nothing_runs_the_jobs(people, errand, clock):
    def is_warned():
        return "no process is running them" in str(Reader(people.hr).get("/admin/"))

    errand.enqueue(1)
    errand.enqueue(2)
    assert not is_warned()
    clock.shift(timedelta(minutes=11))
    assert is_warned()
    queue.claim_next("default")
    assert not is_warned()
