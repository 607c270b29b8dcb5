from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AdminDateWidget, AdminTextareaWidget
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.admin.base import EmployeeRecordAdmin, TaskAdmin
from attendance.leave import adjustments
from attendance.leave.types import delete_leave_type, save_leave_type
from attendance.models import BalanceAdjustment, LeaveType
from officeportal.core.adminbase import HistoryAdmin, actor_of
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR


@admin.register(LeaveType)
class LeaveTypeAdmin(HistoryAdmin[LeaveType]):
    save_service = staticmethod(save_leave_type)
    delete_service = staticmethod(delete_leave_type)
    list_display = ["code", "name_zh", "name_en", "unit", "balance", "breaks_full_attendance", "is_active"]
    list_filter = ["unit", "balance", "is_active"]
    search_fields = ["code", "name_zh", "name_en"]
    fieldsets = [
        (None, {"fields": ["code", "name_zh", "name_en", "is_active"]}),
        (_("How it is counted"), {"fields": ["unit", "balance", "allowance", "breaks_full_attendance"]}),
        (_("Limits on a request"), {"fields": ["longest_days", "attachment_over_days", "note"]}),
    ]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "note":
            kwargs["widget"] = AdminTextareaWidget({"rows": 3})
        return super().formfield_for_dbfield(db_field, request, **kwargs)


class CarryOverForm(forms.Form):
    leave_type = forms.ModelChoiceField(
        LeaveType.objects.filter(balance__in=[LeaveType.Balance.STATUTORY, LeaveType.Balance.YEARLY]),
        label=_("Leave type"),
        empty_label=None,
    )
    year = forms.IntegerField(
        label=_("From the year"),
        min_value=FIRST_YEAR,
        max_value=LAST_YEAR - 1,
        initial=lambda: timezone.localdate().year - (timezone.localdate().month < 7),
    )
    cap = forms.DecimalField(
        label=_("At most"),
        min_value=0,
        max_digits=6,
        decimal_places=2,
        required=False,
        help_text=_("For each person. Leave it empty to carry everything."),
    )
    expires_on = forms.DateField(
        label=_("Last day to use it"),
        required=False,
        widget=AdminDateWidget,
        help_text=_("A date in the next year. Leave it empty for the whole of that year."),
    )


@admin.register(BalanceAdjustment)
class BalanceAdjustmentAdmin(TaskAdmin[BalanceAdjustment], EmployeeRecordAdmin[BalanceAdjustment]):
    save_service = staticmethod(adjustments.save_adjustment)
    delete_service = staticmethod(adjustments.delete_adjustment)
    list_display = ["employee", "leave_type", "year", "plain_amount", "expires_on", "origin", "note"]
    list_filter = ["year", "leave_type", "origin"]
    autocomplete_fields = ["employee"]
    task_title = _("Carry leave over")
    task_help = _("Moves what everyone has left of a year into the next. Doing it again replaces the earlier result.")
    task_form = CarryOverForm

    @admin.display(description=_("amount"), ordering="amount")
    def plain_amount(self, adjustment: BalanceAdjustment) -> str:
        return f"{adjustment.amount.normalize():+f}"

    def save_model(
        self, request: HttpRequest, obj: BalanceAdjustment, form: forms.ModelForm[BalanceAdjustment], change: bool
    ) -> None:
        super().save_model(request, obj, form, change)
        for warning in [] if form.errors else adjustments.carry_over_warnings(obj):
            self.message_user(request, warning, messages.WARNING)

    def run_task(self, request: HttpRequest, answers: dict[str, Any]) -> str:
        count = adjustments.carry_over(actor_of(request), **answers)
        return _("People whose leave was carried over: %(count)d.") % {"count": count}
