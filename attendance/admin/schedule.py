from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from attendance.admin.base import EmployeeRecordAdmin
from attendance.models import Policy, RotaEntry, Shift, ShiftAssignment
from attendance.scheduling import rota, shifts
from attendance.wording import plan_name
from officeportal.core.adminbase import HistoryAdmin


@admin.register(Shift)
class ShiftAdmin(HistoryAdmin[Shift]):
    save_service = staticmethod(shifts.save_shift)
    delete_service = staticmethod(shifts.delete_shift)
    list_display = ["name", "hours", "every_span", "grace_minutes", "flex_minutes", "check_next_to_leave"]
    list_filter = ["every_span", "check_next_to_leave"]
    search_fields = ["name", "hours"]


@admin.register(ShiftAssignment)
class ShiftAssignmentAdmin(EmployeeRecordAdmin[ShiftAssignment]):
    save_service = staticmethod(rota.save_assignment)
    delete_service = staticmethod(rota.delete_assignment)
    list_display = ["employee", "shift", "start_date"]
    list_filter = ["shift", "employee__department"]
    autocomplete_fields = ["employee", "shift"]
    ordering = ["employee__code", "start_date"]
    change_list_template = "attendance/usual_shift_list.html"
    help_text = _("An attendance group comes first: a usual shift counts only on the days when someone is in none.")
    fieldsets = [(None, {"fields": ["employee", "shift", "start_date"], "description": help_text})]


@admin.register(RotaEntry)
class RotaEntryAdmin(EmployeeRecordAdmin[RotaEntry]):
    save_service = staticmethod(rota.save_rota_entry)
    delete_service = staticmethod(rota.delete_rota_entry)
    list_display = ["employee", "date", "shift_or_rest"]
    list_filter = ["shift", "is_free", "employee__department"]
    list_select_related = ["employee", "shift"]
    autocomplete_fields = ["employee", "shift"]
    date_hierarchy = "date"
    ordering = ["-date"]

    @admin.display(description=_("shift"), ordering="shift__name")
    def shift_or_rest(self, entry: RotaEntry) -> str:
        return plan_name(rota.as_plan(entry.plan))


@admin.register(Policy)
class PolicyAdmin(HistoryAdmin[Policy]):
    save_service = staticmethod(shifts.save_policy)
    list_display = ["__str__", "default_shift", "attendance_start", "overtime_minimum", "overtime_step"]
    autocomplete_fields = ["default_shift"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
