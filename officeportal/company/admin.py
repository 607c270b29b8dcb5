from django.contrib import admin
from django.http import HttpRequest

from officeportal.company import staff, workcalendar
from officeportal.company.models import CalendarOverride, Department, Employee
from officeportal.core.adminbase import HistoryAdmin


@admin.register(Department)
class DepartmentAdmin(HistoryAdmin[Department]):
    save_service = staticmethod(staff.save_department)
    delete_service = staticmethod(staff.delete_department)
    list_display = ["path"]
    search_fields = ["path"]
    autocomplete_fields = ["parent"]


@admin.register(Employee)
class EmployeeAdmin(HistoryAdmin[Employee]):
    save_service = staticmethod(staff.save_employee)
    delete_service = staticmethod(staff.delete_employee)
    list_display = ["code", "name", "department", "manager", "hire_date", "end_date", "exempt"]
    list_display_links = ["code", "name"]
    list_filter = ["department", "exempt", ("end_date", admin.EmptyFieldListFilter)]
    list_select_related = ["department", "manager"]
    search_fields = ["code", "name", "clock_id", "email", "department__path"]
    autocomplete_fields = ["department", "manager", "user"]

    def get_readonly_fields(self, request: HttpRequest, obj: Employee | None = None) -> list[str]:
        return [] if request.user.is_superuser else ["user"]


@admin.register(CalendarOverride)
class CalendarOverrideAdmin(HistoryAdmin[CalendarOverride]):
    save_service = staticmethod(workcalendar.save_override)
    delete_service = staticmethod(workcalendar.delete_override)
    list_display = ["date", "is_working", "name"]
    list_filter = ["is_working"]
    search_fields = ["name"]
    date_hierarchy = "date"
