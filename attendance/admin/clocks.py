from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AdminDateWidget
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from attendance.admin.base import SeveralField, TaskMixin
from attendance.clocks import approval, commands
from attendance.clocks.counting import kept_aside
from attendance.models import Clock, RangeRequest
from attendance.models.validators import plausible_year
from officeportal.core.adminbase import actor_of

_RANGES_SHOWN = 5


class RangeForm(forms.Form):
    clocks = SeveralField(
        Clock.objects.filter(is_approved=True), label=_("Time clocks"), widget=forms.CheckboxSelectMultiple
    )
    first = forms.DateField(label=_("First day"), validators=[plausible_year], widget=AdminDateWidget)
    last = forms.DateField(label=_("Last day"), validators=[plausible_year], widget=AdminDateWidget)


def _lines(lines: Iterable[object]) -> str | None:
    return format_html_join("", "<div>{}</div>", ((line,) for line in lines)) or None


@admin.register(Clock)
class ClockAdmin(TaskMixin[Clock]):
    save_service = staticmethod(approval.save_clock)
    delete_service = staticmethod(approval.delete_clock)
    list_display = ["__str__", "state", "heard_at", "address", "network", "aside"]
    list_filter = ["is_approved"]
    search_fields = ["serial", "name"]
    actions = ["approve"]
    change_list_template = "attendance/clock_list.html"
    task_title = _("Ask for punches again")
    task_help = _("Each clock sends these days again when it next calls. What the portal already has is not doubled.")
    task_form = RangeForm

    def get_queryset(self, request: HttpRequest) -> QuerySet[Clock]:
        counts = kept_aside().filter(clock=OuterRef("pk")).values("clock").annotate(total=Count("pk"))
        return super().get_queryset(request).annotate(aside_total=Subquery(counts.values("total")))

    def get_readonly_fields(self, request: HttpRequest, obj: Clock | None = None) -> list[str]:
        return ["serial", "state", "heard_at", "address", "aside", "ranges"] if obj else []

    def get_fieldsets(self, request: HttpRequest, obj: Clock | None = None) -> list[Any]:
        settings = (None, {"fields": ["serial", "name", "is_approved", "network", "silence_minutes"]})
        return [settings, (_("Contact"), {"fields": self.get_readonly_fields(request, obj)[1:]})] if obj else [settings]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"is_approved": True} | super().get_changeform_initial_data(request)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every record of theirs. The service refuses a clock that has any."""
        return [str(clock) for clock in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    @admin.display(description=_("status"))
    def state(self, clock: Clock) -> str | None:
        if not clock.is_approved:
            return gettext("Waits for approval") if clock.is_stranger else pgettext("clock", "Not approved")
        troubles = {
            gettext("Refused: calls from %(address)s") % {"address": clock.refused_address}: clock.is_shut_out,
            gettext("Not heard yet"): clock.heard_at is None and not clock.is_shut_out,
            pgettext("clock", "Silent"): clock.is_silent and not clock.is_shut_out,
            gettext("Its time is ahead"): clock.minutes_ahead > 0,
            gettext("Its time seems behind"): clock.minutes_ahead < 0,
        }
        return _lines([text for text, holds in troubles.items() if holds] or [pgettext("clock", "Working")])

    @admin.display(description=_("kept aside"))
    def aside(self, clock: Any) -> str:
        address = reverse("admin:attendance_clockrecord_changelist", query={"clock": clock.pk, "state": "aside"})
        return format_html('<a href="{}">{}</a>', address, clock.aside_total) if clock.aside_total else "0"

    @admin.display(description=_("asked for again"))
    def ranges(self, clock: Clock) -> str:
        newest = RangeRequest.objects.filter(clock=clock).order_by("-pk")[:_RANGES_SHOWN]
        return _lines(f"{each} · {commands.progress_of(each)}" for each in newest) or self.get_empty_value_display()

    @admin.action(description=_("Approve the selected clocks"), permissions=["change"])
    def approve(self, request: HttpRequest, clocks: QuerySet[Clock]) -> None:
        for clock in clocks:
            approval.approve_clock(actor_of(request), clock.serial)
            self.log_change(request, clock, gettext("Approved the clock."))
        message = _("Clocks approved: %(count)d. Open each to give it a name and its network.")
        self.message_user(request, message % {"count": len(clocks)})

    def task_initial(self, request: HttpRequest) -> dict[str, Any]:
        today = timezone.localdate()
        return {"clocks": Clock.objects.filter(is_approved=True), "first": today - timedelta(days=7), "last": today}

    def run_task(self, request: HttpRequest, answers: dict[str, Any]) -> str:
        commands.ask_again(actor_of(request), answers["clocks"], answers["first"], answers["last"])
        message = _("Clocks asked: %(count)d. Each one's page shows whether it has answered.")
        return message % {"count": len(answers["clocks"])}
