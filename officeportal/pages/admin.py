"""Trims what libraries add to the admin: it is in English only, or has no effect in the portal."""

from importlib import import_module

from django.apps import apps
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm
from django.contrib.auth.models import Group, User
from django.db.models import ManyToManyField
from django.forms import CheckboxSelectMultiple
from django.utils.translation import gettext_lazy as _

from officeportal.company import access

import_module("oauth2_provider.admin")
admin.site.unregister(filter(admin.site.is_registered, apps.get_app_config("oauth2_provider").get_models()))
# Roles come from the HR group and the reporting line, never from Django's permissions.
admin.site.unregister([Group, User])


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    usable_password_help_text = _("Without it, the person cannot sign in until a new password is set.")  # type: ignore[assignment]


@admin.register(User)
class SignInAdmin(UserAdmin[User]):
    list_display = ["username", "employee_name", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["groups", "is_superuser", "is_active"]
    list_select_related = ["employee"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email"]}),
        (_("Role"), {"fields": ["groups", "is_superuser", "is_active"]}),
        (None, {"fields": ["last_login", "date_joined"]}),
    ]
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    change_password_form = PasswordForm
    readonly_fields = ["last_login", "date_joined"]
    filter_horizontal = []
    formfield_overrides = {
        ManyToManyField: {
            "widget": CheckboxSelectMultiple,
            "help_text": _("Members of HR see and manage everyone's records."),
        }
    }

    @admin.display(description=_("employee"), ordering="employee__name")
    def employee_name(self, user: User) -> str | None:
        employee = access.employee_of(user)
        return employee.name if employee else None
