from django.contrib import admin

from attendance import punches
from attendance.admin.base import EmployeeRecordAdmin
from attendance.models import Punch


@admin.register(Punch)
class PunchAdmin(EmployeeRecordAdmin[Punch]):
    save_service = staticmethod(punches.save_punch)
    delete_service = staticmethod(punches.delete_punch)
    list_display = ["employee", "time", "source"]
    # No date hierarchy: it would read every punch to find the years.
    list_filter = ["time", "source", "employee__department"]
    autocomplete_fields = ["employee"]
    readonly_fields = ["source"]
    ordering = ["-time"]
