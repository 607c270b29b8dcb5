from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from officeportal.company import access


class PortalAdminSite(AdminSite):
    site_header = site_title = _("Office Portal")

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and (request.user.is_staff or access.is_hr(request.user))

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied
        return redirect_to_login(request.GET.get("next", "/admin/"))
