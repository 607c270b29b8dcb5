from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.admin import AdminSite, ModelAdmin
from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.contrib.auth.views import redirect_to_login
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import ForeignObjectRel
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from officeportal.accounts.exposures import ending
from officeportal.adminsite.guards import GuardedAdmin
from officeportal.company import access
from officeportal.core.adminbase import actor_of
from officeportal.core.notation import key_of

# By how often HR needs them. What is not named follows, in Django's order.
_APPS = ["imports", "company", "attendance", "meetingrooms", "assistant", "mcp_endpoint", "accounts", "auth", "jobs"]
_MODELS = [
    *("Employee", "Department", "Transfer"),
    *("Request", "Punch", "Excuse", "AttendanceGroup", "GroupMembership", "RotaEntry", "ShiftAssignment", "Shift"),
    *("Site", "Clock", "ClockRecord", "ApprovalFlow", "BalanceAdjustment", "LeaveType", "ClosedMonth"),
    *("Booking", "Room", "Closure", "Sign"),
]


def _place(name: str, order: list[str]) -> int:
    return order.index(name) if name in order else len(order)


class _ForwardAutocomplete(AutocompleteJsonView):
    def has_perm(self, request: HttpRequest, obj: Any = None) -> bool:
        # Django lets the name of a reverse relation through, and then fails on it.
        return not isinstance(self.source_field, ForeignObjectRel) and super().has_perm(request, obj)


class PortalAdminSite(AdminSite):
    site_header = site_title = _("Office Portal")
    index_title = _("HR admin")

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Every app's pages get the same guards, with no need to know of them."""
        own = admin_class or ModelAdmin
        bases = (own,) if issubclass(own, GuardedAdmin) else (GuardedAdmin, own)
        super().register(model_or_iterable, type(own.__name__, bases, {"__module__": own.__module__}), **options)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if "%00" in request.get_full_path():
                raise BadRequest("PostgreSQL cannot be asked for text with a NUL character.")
            if request.resolver_match and request.resolver_match.url_name == "view_on_site":
                self._require_registered(kwargs["content_type_id"])
            with ending.granted_by(actor_of(request)) as reports:
                response = view(request, *args, **kwargs)
            for report in reports:
                messages.warning(request, report)
            return response

        return super().admin_view(checked, cacheable)

    def _require_registered(self, content_type_id: str) -> None:
        """Django's “view on site” would ask any row of any table for its address."""
        kind = ContentType.objects.filter(pk=key_of(content_type_id)).first()
        if not (kind and (model := kind.model_class()) and self.is_registered(model)):
            raise Http404

    def autocomplete_view(self, request: HttpRequest) -> Any:
        return _ForwardAutocomplete.as_view(admin_site=self)(request)

    def password_change(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return redirect("change_password")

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
