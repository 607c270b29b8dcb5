from datetime import date
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from attendance.admin.base import TaskAdmin
from attendance.closing import closing
from attendance.closing.guards import closed_months
from attendance.closing.open_items import OpenTopic, in_words, open_items
from attendance.models import ClosedMonth
from attendance.reports.months import last_month
from attendance.reports.warnings import closing_warnings
from attendance.rules.figures import rounded
from officeportal.company import access
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_month


class CloseForm(forms.Form):
    month = forms.CharField(label=_("Month"), max_length=20, initial=lambda: f"{last_month():%Y-%m}")
    force = forms.BooleanField(label=_("Reject its pending requests"), required=False)
    despite_warnings = forms.BooleanField(
        label=_("Close it despite warnings"), required=False, help_text=_("Such as days that nobody has scheduled.")
    )


@admin.register(ClosedMonth)
class ClosedMonthAdmin(TaskAdmin[ClosedMonth]):
    list_display = ["name", "is_closed", "changed_at", "changed_by"]
    list_filter = ["is_closed"]
    list_select_related = ["changed_by"]
    actions = ["reopen"]
    task_title = _("Close a month")
    task_help = _("Stores a finished month's results. Nothing in it can change until it is reopened.")
    task_form = CloseForm

    @admin.display(description=_("month"), ordering="month")
    def name(self, record: ClosedMonth) -> str:
        return str(record)

    def task_view(self, request: HttpRequest) -> HttpResponse:
        actor, month = actor_of(request), last_month()
        if request.method == "GET" and access.is_hr(actor) and month not in closed_months():
            self._list_open(request, month, open_items(actor, month).summary())
        return super().task_view(request)

    def _list_open(self, request: HttpRequest, month: date, topics: list[OpenTopic]) -> None:
        for line in in_words(topics):
            self.message_user(request, f"{month:%Y-%m} · {line}", messages.WARNING)

    @transaction.atomic
    def run_task(self, request: HttpRequest, answers: dict[str, Any]) -> str:
        month = parse_month(answers["month"])
        try:
            closed = closing.close_month(actor_of(request), month, force=answers["force"])
        except closing.RequestsPending as refusal:
            self._list_open(request, month, refusal.still_open)
            message = _("Requests are still pending. Decide them first, or tick “Reject its pending requests”.")
            raise PortalError(message, "conflict") from refusal
        self._list_open(request, month, closed.still_open)
        # Judged on the very figures that would be stored. The refusal undoes the closing.
        if not (closed.was_closed or answers.get("despite_warnings")) and (
            warnings := closing_warnings(month, closed.people)
        ):
            advice = _("The month is still open. To go ahead all the same, tick “Close it despite warnings”.")
            raise PortalError("\n".join([*warnings, str(advice)]), "conflict")
        totals = closed.totals
        return _("%(month)s is closed. Absent days: %(absent)g. Missing punches: %(missing)d.") % {
            "month": f"{month:%Y-%m}",
            "absent": rounded(totals.absent_days),
            "missing": totals.missing_punches,
        }

    @admin.action(description=_("Reopen the selected months"), permissions=["view"])
    def reopen(self, request: HttpRequest, selected: QuerySet[ClosedMonth]) -> None:
        for record in selected.filter(is_closed=True):
            late = closing.reopen_month(actor_of(request), record.month)
            self.log_change(request, record, str(_("Reopened.")))
            self.message_user(request, _("%(month)s is open again.") % {"month": record})
            if late:
                message = _("Punches from time clocks that were kept aside and now count: %(count)d.")
                self.message_user(request, message % {"count": late}, messages.WARNING)
