from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from attendance import wording
from attendance.admin.base import EmployeeRecordAdmin
from attendance.models import Request
from attendance.requests import approval, filing, withdrawing
from attendance.requests.notices import page_of
from attendance.requests.queries import views_of
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError

_DECISION = ["status", "created_at", "decided_by", "decided_at", "comment", "steps_page"]


@admin.register(Request)
class RequestAdmin(EmployeeRecordAdmin[Request]):
    save_service = staticmethod(filing.save_request)
    list_display = ["id", "employee", "type_name", "period", "status", "reason"]
    list_display_links = ["id", "employee"]
    list_filter = ["status", "kind", "leave_type", "employee__department"]
    list_select_related = ["employee", "leave_type"]
    search_fields = [*EmployeeRecordAdmin.search_fields, "reason", "=id"]
    autocomplete_fields = ["employee"]
    date_hierarchy = "start_date"
    actions = ["approve", "reject", "cancel"]
    fields = [
        "employee",
        ("kind", "leave_type"),
        ("start_date", "start_time"),
        "starts_midway",
        ("end_date", "end_time"),
        "ends_midway",
        "daily",
        "compensation",
        "reason",
    ]

    def save_model(self, request: HttpRequest, obj: Request, form: ModelForm[Request], change: bool) -> None:
        try:
            for warning in filing.save_request(actor_of(request), obj):
                self.message_user(request, warning, messages.WARNING)
        except PortalError as refusal:
            form.add_error(None, refusal.message)

    def get_readonly_fields(self, request: HttpRequest, obj: Request | None = None) -> list[str]:
        return ["employee", *_DECISION] if obj else []

    def get_fields(self, request: HttpRequest, obj: Request | None = None) -> list[Any]:
        return [*super().get_fields(request, obj), *(_DECISION if obj else ())]

    @admin.display(description=_("type"))
    def type_name(self, request: Request) -> str:
        return request.type_name

    @admin.display(description=_("period"), ordering="start_date")
    def period(self, request: Request) -> str:
        return wording.period(request)

    @admin.display(description=_("steps and attachments"))
    def steps_page(self, request: Request) -> str:
        return format_html('<a href="{}">{}</a>', page_of(request), _("Open it on the Requests page"))

    @admin.action(description=_("Approve the selected requests"), permissions=["change"])
    def approve(self, request: HttpRequest, selected: QuerySet[Request]) -> None:
        decided = approval.decide(actor_of(request), [each.pk for each in selected], approve=True)
        waiting = sum(each.status == Request.Status.PENDING for each in decided)
        self.message_user(request, _("Approved: %(count)d.") % {"count": len(decided) - waiting})
        if waiting:
            self.message_user(request, _("Passed to the next approver: %(count)d.") % {"count": waiting})

    @admin.action(description=_("Reject the selected requests"), permissions=["change"])
    def reject(self, request: HttpRequest, selected: QuerySet[Request]) -> None:
        decided = approval.decide(actor_of(request), [each.pk for each in selected], approve=False)
        self.message_user(request, _("Rejected: %(count)d.") % {"count": len(decided)})

    @admin.action(description=_("Cancel the selected requests"), permissions=["change"])
    def cancel(self, request: HttpRequest, selected: QuerySet[Request]) -> None:
        cancelled = []
        for each in selected.order_by("employee"):
            [view] = views_of(actor_of(request), [each])
            if view.cancel_warning:
                advice = _("Nothing was cancelled. To go ahead, withdraw it on the Requests page.")
                raise PortalError(f"{each}: {wording.sentences([view.cancel_warning, str(advice)])}", "conflict")
            cancelled.append(withdrawing.cancel(actor_of(request), each.pk))
        self.message_user(request, _("Cancelled: %(count)d.") % {"count": len(cancelled)})
