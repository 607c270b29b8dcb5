from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from officeportal.core.adminbase import ServiceAdmin, actor_of
from officeportal.core.jobs import queue
from officeportal.core.jobs.models import Job
from officeportal.core.jobs.registry import job_types
from officeportal.core.notation import format_moment


@admin.register(Job)
class JobAdmin(ServiceAdmin[Job]):
    delete_service = staticmethod(queue.discard)
    list_display = fields = ("title", "status", "worded_cause", "attempts", "next_attempt", "created_at")
    list_filter = ["status"]
    ordering = ["-pk"]
    actions = ["retry"]

    @admin.display(description=_("job"), ordering="name")
    def title(self, job: Job) -> str:
        return str(job_types()[job.name].title) if job.name in job_types() else job.name

    @admin.display(description=_("cause"))
    def worded_cause(self, job: Job) -> str | None:
        return gettext(queue.INTERRUPTED) if job.cause == queue.INTERRUPTED else job.cause or None

    @admin.display(description=_("next attempt"))
    def next_attempt(self, job: Job) -> str | None:
        return format_moment(job.due_at) if job.status in Job.QUEUED else None

    @admin.action(description=_("Try the selected jobs again now"), permissions=["view"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        count = queue.retry(actor_of(request), jobs)
        self.message_user(request, _("Jobs started again: %(count)d.") % {"count": count})
