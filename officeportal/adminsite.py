from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from officeportal.company import access

# By how often HR needs them. What is not named follows, in Django's order.
_APPS = ["imports", "company", "attendance", "meetingrooms", "assistant", "mcp_endpoint", "accounts", "auth", "jobs"]
_MODELS = [
    *("Employee", "Department"),
    *("Request", "Punch", "RotaEntry", "ShiftAssignment", "Shift", "BalanceAdjustment", "LeaveType", "ClosedMonth"),
    *("Booking", "Room", "Closure"),
]


def _place(name: str, order: list[str]) -> int:
    return order.index(name) if name in order else len(order)


class PortalAdminSite(AdminSite):
    site_header = site_title = _("Office Portal")
    index_title = _("HR admin")

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and (request.user.is_staff or access.is_hr(request.user))

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied
        return redirect_to_login(request.GET.get("next", "/admin/"))

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        for app in apps:
            app["models"].sort(key=lambda model: _place(model["object_name"], _MODELS))
        return sorted(apps, key=lambda app: _place(app["app_label"], _APPS))
