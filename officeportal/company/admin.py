from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AdminDateWidget
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _

from officeportal.company import rehires, staff, transfers, workcalendar
from officeportal.company.models import CalendarOverride, Department, Employee, Transfer
from officeportal.core.adminbase import HistoryAdmin, actor_of
from officeportal.core.errors import PortalError


@admin.register(Department)
class DepartmentAdmin(HistoryAdmin[Department]):
    save_service = staticmethod(staff.save_department)
    delete_service = staticmethod(staff.delete_department)
    list_display = ["path"]
    search_fields = ["path"]
    autocomplete_fields = ["parent"]


class _FilledValuesFilter(admin.AllValuesFieldListFilter):
    """A blank would be a link with no text."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.lookup_choices = self.lookup_choices.exclude(**{self.field_path: ""})

    def has_output(self) -> bool:
        # Django does not apply a filter that it does not show.
        return bool(self.used_parameters or self.lookup_choices)


class EmployeeForm(forms.ModelForm[Employee]):
    effective_date = forms.DateField(
        label=_("Transfer date"),
        required=False,
        widget=AdminDateWidget,
        help_text=_(
            "For a transfer, choose the new department and give the first day in it, past or future. A month belongs "
            "to the department of the last day employed in it. Without a date, another department is a correction: "
            "it holds for all open months, and replaces past transfers."
        ),
    )
    undo_rehire = forms.BooleanField(
        label=_("Undo the rehire"),
        required=False,
        help_text=_("Brings back the hire date and last day from before the latest rehire."),
    )

    class Meta:
        help_texts = {
            "hire_date": _(
                "A date after the stored last day is a rehire: the earlier employment stays, and the old last day is "
                "cleared."
            ),
            "prior_years": _("Before they first joined. Earlier employment here counts by itself."),
        }

    def clean(self) -> dict[str, Any] | None:
        # A transfer may have taken effect since the page was opened, and the old department would then undo it.
        is_untouched = self["department"].html_initial_name in self.data and "department" not in self.changed_data
        if is_untouched and not self.cleaned_data.get("effective_date"):
            self.cleaned_data["department"] = self.instance.department
        return super().clean()


@admin.register(Employee)
class EmployeeAdmin(HistoryAdmin[Employee]):
    save_service = staticmethod(staff.save_employee)
    delete_service = staticmethod(staff.delete_employee)
    form = EmployeeForm
    list_display = ["code", "name", "department", "position", "manager", "hire_date", "end_date", "exempt"]
    list_display_links = ["code", "name"]
    list_filter = [
        "department",
        ("staff_type", _FilledValuesFilter),
        ("site", _FilledValuesFilter),
        "exempt",
        ("end_date", admin.EmptyFieldListFilter),
    ]
    list_select_related = ["department", "manager"]
    search_fields = ["code", "name", "clock_id", "email", "position", "department__path"]
    autocomplete_fields = ["department", "manager", "user"]

    def get_readonly_fields(self, request: HttpRequest, obj: Employee | None = None) -> list[str]:
        return ["transfer_list", "earlier_periods", *([] if request.user.is_superuser else ["user"])]

    def get_fieldsets(self, request: HttpRequest, obj: Employee | None = None) -> list[Any]:
        transfer = ["effective_date", "transfer_list"] if obj else []
        rehire = ["earlier_periods", "undo_rehire"] if obj and obj.earlier_employment else []
        return [
            (None, {"fields": ["code", "name", "user", "email"]}),
            (
                _("Department and position"),
                {"fields": ["department", *transfer, "manager", "position", "staff_type", "site"]},
            ),
            (_("Employment"), {"fields": ["hire_date", "probation_end", "end_date", *rehire, "prior_years"]}),
            (_("Attendance"), {"fields": ["clock_id", "exempt"]}),
        ]

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_foreignkey(
            db_field, request, show_hidden_initial=db_field.name == "department", **kwargs
        )

    @admin.display(description=_("transfers"))
    def transfer_list(self, employee: Employee) -> str:
        rows = (
            (
                reverse("admin:company_transfer_change", args=[each.pk]),
                each.date,
                each.origin or "—",
                each.destination or "—",
            )
            for each in employee.transfers.select_related("origin", "destination")
        )
        return format_html_join(mark_safe("<br>"), '<a href="{}">{}</a> {} → {}', rows) or "—"

    @admin.display(description=_("earlier employment"))
    def earlier_periods(self, employee: Employee) -> str:
        return "\n".join(rehires.period_text(*period) for period in employee.periods[:-1])

    def save_model(self, request: HttpRequest, obj: Employee, form: forms.ModelForm[Employee], change: bool) -> None:
        effective = form.cleaned_data.get("effective_date") if change else None
        try:
            if form.cleaned_data.get("undo_rehire"):
                rehires.undo_rehire(obj)
            staff.save_employee(actor_of(request), obj, effective)
        except PortalError as refusal:
            form.add_error(None, refusal.message)
            return
        if effective and effective not in transfers.timeline_of(obj).steps:
            message = _("There is no transfer on %(date)s, since they are in that department the day before.")
            self.message_user(request, message % {"date": effective}, messages.WARNING)


@admin.register(Transfer)
class TransferAdmin(HistoryAdmin[Transfer]):
    """A transfer is added on the employee's page."""

    save_service = staticmethod(transfers.save_transfer)
    delete_service = staticmethod(transfers.delete_transfer)
    list_display = ["employee", "date", "origin", "destination"]
    list_select_related = ["employee", "origin", "destination"]
    search_fields = ["employee__code", "employee__name", "origin__path", "destination__path"]
    date_hierarchy = "date"
    fields = ["employee", "origin", "destination", "date"]
    readonly_fields = ["employee", "origin"]
    autocomplete_fields = ["destination"]
    # Deleting one may change those after it, so they go one at a time.
    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(CalendarOverride)
class CalendarOverrideAdmin(HistoryAdmin[CalendarOverride]):
    save_service = staticmethod(workcalendar.save_override)
    delete_service = staticmethod(workcalendar.delete_override)
    list_display = ["date", "is_working", "name"]
    list_filter = ["is_working"]
    search_fields = ["name"]
    date_hierarchy = "date"
