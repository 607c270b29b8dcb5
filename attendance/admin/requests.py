from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from attendance import wording
from attendance.admin.base import EmployeeRecordAdmin
from attendance.models import Request
from attendance.requests import approval, filing
from officeportal.core.adminbase import actor_of

_DECISION = ["status", "created_at", "decided_by", "decided_at", "comment"]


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
        "compensation",
        "reason",
    ]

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

    @admin.action(description=_("Approve the selected requests"), permissions=["change"])
    def approve(self, request: HttpRequest, selected: QuerySet[Request]) -> None:
        decided = approval.decide(actor_of(request), [each.pk for each in selected], approve=True)
        self.message_user(request, _("Approved: %(count)d.") % {"count": len(decided)})

    @admin.action(description=_("Reject the selected requests"), permissions=["change"])
    def reject(self, request: HttpRequest, selected: QuerySet[Request]) -> None:
        decided = approval.decide(actor_of(request), [each.pk for each in selected], approve=False)
        self.message_user(request, _("Rejected: %(count)d.") % {"count": len(decided)})

    @admin.action(description=_("Cancel the selected requests"), permissions=["change"])
    def cancel(self, request: HttpRequest, selected: QuerySet[Request]) -> None:
        cancelled = [approval.cancel(actor_of(request), each.pk) for each in selected.order_by("employee")]
        self.message_user(request, _("Cancelled: %(count)d.") % {"count": len(cancelled)})
