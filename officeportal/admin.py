"""Adds `accounts` and `attendance` to the admin's pages for employees and users. `company` may import neither."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.forms import ModelForm
from django.http import FileResponse, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from assistant.models import Turn
from attendance.flows.upkeep import flows_naming
from attendance.reports.facts import load_schedules
from officeportal.accounts import password_links
from officeportal.accounts.exposures import recording
from officeportal.accounts.models import Exposure, OutsideIdentity
from officeportal.company import superusers
from officeportal.company.admin import EmployeeAdmin
from officeportal.company.models import Employee
from officeportal.core.adminbase import actor_of, all_or_nothing, linked
from officeportal.core.errors import PortalError
from officeportal.core.text import name_some
from officeportal.pages.admin import PasswordForm, SignInAdmin


class PasswordFilter(admin.SimpleListFilter):
    title = _("password")
    parameter_name = "password"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, StrOrPromise]]:
        return [("unset", _("Not set yet")), ("set", _("Already set"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Employee]) -> QuerySet[Employee]:
        unset = Q(user__password__startswith=UNUSABLE_PASSWORD_PREFIX)
        return queryset.filter({"unset": unset, "set": ~unset}.get(self.value() or "", Q()))


admin.site.unregister([Employee, User])


@admin.register(Employee)
class EmployeeWithSignInAdmin(EmployeeAdmin):
    list_filter = [PasswordFilter, *EmployeeAdmin.list_filter]
    actions = ["mail_password_links", "export_password_links"]

    def get_readonly_fields(self, request: HttpRequest, obj: Employee | None = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), "todays_group"]

    def get_fieldsets(self, request: HttpRequest, obj: Employee | None = None) -> list[Any]:
        *others, (title, attendance) = super().get_fieldsets(request, obj)
        return [*others, (title, {"fields": [*(["todays_group"] if obj else []), *attendance["fields"]]})]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A flow names people in JSON, where Django does not look."""
        *others, protected = super().get_deleted_objects(objs, request)
        return *others, [*protected, *map(linked, flows_naming(list(objs)))]

    @admin.display(description=_("attendance group"))
    def todays_group(self, employee: Employee) -> str:
        today = timezone.localdate()
        group = load_schedules([employee], today, today)[employee.pk].group_on(today)
        name = group.name if group else str(_("no group"))
        address = reverse(
            "admin:attendance_groupmembership_add", query={"employee": employee.pk, "start_date": str(today)}
        )
        return format_html('{} · <a href="{}">{}</a>', name, address, _("Change the group"))

    @admin.action(description=_("Mail links to set a password"), permissions=["change"])
    def mail_password_links(self, request: HttpRequest, employees: QuerySet[Employee]) -> None:
        users, left_out = password_links.eligible(actor_of(request), employees.select_related("user"))
        self._require_some(request, len(users), left_out)
        unsent = password_links.send_to(users)
        message = _("Links on their way: %(count)d. Any that the mail server does not take will show under Jobs.")
        self.message_user(request, message % {"count": len(users) - len(unsent)})
        self._warn(
            request,
            _("Not mailed, for want of an email address. Export their links: %(people)s"),
            [user.employee for user in unsent],
        )

    @admin.action(description=_("Export links to set a password"), permissions=["change"])
    def export_password_links(self, request: HttpRequest, employees: QuerySet[Employee]) -> FileResponse:
        links, left_out = password_links.issue(actor_of(request), employees.select_related("user"))
        self._require_some(request, len(links), left_out)
        # Whoever holds a link can take the account, so who exported it is recorded.
        for link in links:
            self.log_change(request, link.user.employee, str(_("Exported a link to set the password.")))
        return FileResponse(
            BytesIO(password_links.as_workbook(links)), as_attachment=True, filename="password-links.xlsx"
        )

    def _require_some(self, request: HttpRequest, count: int, left_out: list[Employee]) -> None:
        self._warn(
            request,
            _("No link for leavers, or for HR and administrators unless a superuser asks: %(people)s"),
            left_out,
        )
        if not count:
            raise PortalError(_("None of the chosen people can be given a link."))

    def _warn(self, request: HttpRequest, message: StrOrPromise, people: list[Employee]) -> None:
        if people:
            self.message_user(request, message % {"people": name_some(people)}, messages.WARNING)


class _GuardedPasswordForm(PasswordForm):
    def save(self, commit: bool = True) -> Any:
        # Refused here, before the view ties the session to a password that would then be undone.
        with superusers.keeping_one():
            return super().save(commit)


@admin.register(User)
class GuardedSignInAdmin(SignInAdmin):
    """Keeps the last superuser, and records the addresses and passwords that are entered for someone else."""

    change_password_form = _GuardedPasswordForm

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._guarded(super().changeform_view, request, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._guarded(super().changelist_view, request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._guarded(super().delete_view, request, *args, **kwargs)

    def user_change_password(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._guarded(super().user_change_password, request, *args, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """These cannot be deleted on their own pages, but go with their user."""
        listed, counts, forbidden, protected = super().get_deleted_objects(objs, request)
        return listed, counts, forbidden - {model._meta.verbose_name for model in (OutsideIdentity, Turn)}, protected

    def _guarded(
        self, view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        return all_or_nothing(partial(view, request, *args, **kwargs), request, superusers.keeping_one)

    def save_model(self, request: HttpRequest, obj: User, form: ModelForm[User], change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "email" in form.changed_data:
            recording.record(Exposure.Way.ADDRESS, actor_of(request), [obj])

    def construct_change_message(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> Any:
        # The one hook that both the page that adds a user and the one that sets a password call with their form.
        if form.cleaned_data.get("password1"):
            user = form.instance if isinstance(form, ModelForm) else form.user
            recording.record(Exposure.Way.PASSWORD, actor_of(request), [user])
        return super().construct_change_message(request, form, *args, **kwargs)
