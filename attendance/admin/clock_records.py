from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from attendance.admin.punches import MonthFilter
from attendance.clocks import review
from attendance.clocks.counting import Status, kept_aside
from attendance.models import ClockRecord
from officeportal.company import directory
from officeportal.company.models import Employee
from officeportal.core.adminbase import ServiceAdmin, actor_of

_NUMBERS_SHOWN = 30


class StateFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, StrOrPromise]]:
        return [("aside", _("All that are kept aside")), *Status.choices]

    def queryset(self, request: HttpRequest, queryset: QuerySet[ClockRecord]) -> QuerySet[ClockRecord]:
        if self.value() == "aside":
            return queryset.filter(is_kept_aside=True)
        return queryset.filter(status=self.value()) if self.value() else queryset


@admin.register(ClockRecord)
class ClockRecordAdmin(ServiceAdmin[ClockRecord]):
    list_display = fields = ("number", "time", "employee", "status", "clock", "received_at")
    list_filter = [StateFilter, "clock", MonthFilter]
    list_select_related = ["employee", "clock"]
    search_fields = ["number"]
    show_full_result_count = False
    ordering = ["-pk"]
    actions = ["count", "dismiss", "move"]
    change_list_template = "attendance/clock_record_list.html"

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[ClockRecord], search_term: str
    ) -> tuple[QuerySet[ClockRecord], bool]:
        """A whole number and nothing else if there is one, since 7 is part of many other people's IDs."""
        if not (term := search_term.strip()):
            return queryset, False
        if ClockRecord.objects.filter(number=term).exists():
            return queryset.filter(number=term), False
        return queryset.filter(employee__in=directory.matching(Employee.objects.all(), term).values("pk")), False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        unknown = kept_aside().filter(status=Status.UNKNOWN).values("number").annotate(total=Count("pk"))
        context = {"unknown": unknown.order_by("-total", "number")[:_NUMBERS_SHOWN]}
        return super().changelist_view(request, context | (extra_context or {}))

    @admin.action(description=_("Count the selected records, at the clock's time"), permissions=["view"])
    def count(self, request: HttpRequest, records: QuerySet[ClockRecord]) -> None:
        tried = records.exclude(status=Status.COUNTED).count()
        counted = review.count_records(actor_of(request), records)
        message = _("Now counted: %(counted)d. Still not counted: %(left)d.")
        self.message_user(request, message % {"counted": counted, "left": tried - counted})

    @admin.action(description=_("Dismiss the selected records that are kept aside"), permissions=["view"])
    def dismiss(self, request: HttpRequest, records: QuerySet[ClockRecord]) -> None:
        dismissed = review.dismiss_records(actor_of(request), records)
        self.message_user(request, _("Records dismissed: %(count)d.") % {"count": dismissed})

    @admin.action(description=_("Move the selected punches to whoever has the number now"), permissions=["view"])
    def move(self, request: HttpRequest, records: QuerySet[ClockRecord]) -> None:
        moved = review.move_records(actor_of(request), records)
        message = _("Punches moved: %(count)d. A punch moves only if someone else now has its number.")
        self.message_user(request, message % {"count": moved})
