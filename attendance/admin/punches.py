from datetime import date
from typing import Any

from dateutil.relativedelta import relativedelta
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from attendance.admin.base import EmployeeRecordAdmin
from attendance.models import Punch, PunchPlace
from attendance.punches import storing
from attendance.reports.months import this_month
from attendance.rules.minutes import minute_at, moment_of
from attendance.wording import field_punch
from officeportal.company import directory
from officeportal.company.models import Employee
from officeportal.core.text import dotted


class MonthFilter(admin.SimpleListFilter):
    """A date hierarchy would read every punch to find the years."""

    title = _("month")
    parameter_name = "month"

    def _months(self) -> dict[str, date]:
        months = (this_month() - relativedelta(months=back) for back in range(6))
        return {f"{month:%Y-%m}": month for month in months}

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in self._months()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Punch]) -> QuerySet[Punch]:
        if (month := self._months().get(self.value() or "")) is None:
            return queryset
        start, end = (moment_of(minute_at(day)) for day in (month, month + relativedelta(months=1)))
        return queryset.filter(time__gte=start, time__lt=end)


@admin.register(Punch)
class PunchAdmin(EmployeeRecordAdmin[Punch]):
    save_service = staticmethod(storing.save_punch)
    delete_service = staticmethod(storing.delete_punch)
    list_display = ["employee", "time", "source"]
    list_filter = ["time", MonthFilter, "source", "place__is_field", "employee__department"]
    autocomplete_fields = ["employee"]
    readonly_fields = ["source", "where"]
    ordering = ["-time"]

    @admin.display(description=_("Clock-in site"))
    def where(self, punch: Punch) -> str:
        if (place := PunchPlace.objects.filter(punch=punch.pk).first()) is None:
            return self.get_empty_value_display()
        site = field_punch(place.site, place.distance) if place.is_field else place.site
        return dotted(site, place.note, place.point and f"{place.point} (WGS-84)")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Punch], search_term: str
    ) -> tuple[QuerySet[Punch], bool]:
        """Finds the people first. In one query, each word would be compared once for every punch."""
        if not search_term.strip():
            return queryset, False
        people = Employee.objects.all()
        for word in search_term.replace('"', " ").split():
            people = people.filter(directory.mentions(word))
        return queryset.filter(employee__in=people.values("pk")), False
