"""Adds sign-ins to the employee admin. It stands here because `company` may not import `accounts`."""

from io import BytesIO
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpRequest
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from officeportal.accounts import password_links
from officeportal.accounts.password_links import Link
from officeportal.company.admin import EmployeeAdmin
from officeportal.company.models import Employee
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError

_MOST_NAMED = 20


class PasswordFilter(admin.SimpleListFilter):
    title = _("password")
    parameter_name = "password"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, StrOrPromise]]:
        return [("unset", _("Not set yet")), ("set", _("Already set"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Employee]) -> QuerySet[Employee]:
        unset = Q(user__password__startswith=UNUSABLE_PASSWORD_PREFIX)
        return queryset.filter({"unset": unset, "set": ~unset}.get(self.value() or "", Q()))


admin.site.unregister(Employee)


@admin.register(Employee)
class EmployeeWithSignInAdmin(EmployeeAdmin):
    list_filter = [PasswordFilter, *EmployeeAdmin.list_filter]
    actions = ["mail_password_links", "export_password_links"]

    @admin.action(description=_("Mail links to set a password"), permissions=["change"])
    def mail_password_links(self, request: HttpRequest, employees: QuerySet[Employee]) -> None:
        links = self._links(request, employees)
        unsent = password_links.send(links)
        message = _("Links on their way: %(count)d. Any that the mail server does not take will show under Jobs.")
        self.message_user(request, message % {"count": len(links) - len(unsent)})
        self._warn(
            request,
            _("Not mailed, for want of an email address. Export their links: %(people)s"),
            [link.user.employee for link in unsent],
        )

    @admin.action(description=_("Export links to set a password"), permissions=["change"])
    def export_password_links(self, request: HttpRequest, employees: QuerySet[Employee]) -> FileResponse:
        links = self._links(request, employees)
        # Whoever holds a link can take the account, so who exported it is recorded.
        for link in links:
            self.log_change(request, link.user.employee, str(_("Exported a link to set the password.")))
        return FileResponse(
            BytesIO(password_links.as_workbook(links)), as_attachment=True, filename="password-links.xlsx"
        )

    def _links(self, request: HttpRequest, employees: QuerySet[Employee]) -> list[Link]:
        links, left_out = password_links.issue(actor_of(request), employees.select_related("user"))
        self._warn(
            request, _("No link for leavers, or for administrators unless a superuser asks: %(people)s"), left_out
        )
        if not links:
            raise PortalError(_("None of the chosen people can be given a link."))
        return links

    def _warn(self, request: HttpRequest, message: StrOrPromise, people: list[Employee]) -> None:
        if people:
            names = ", ".join(map(str, people[:_MOST_NAMED])) + (f" … ({len(people)})" if people[_MOST_NAMED:] else "")
            self.message_user(request, message % {"people": names}, messages.WARNING)
