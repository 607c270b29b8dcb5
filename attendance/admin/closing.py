from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from attendance.admin.base import TaskAdmin
from attendance.closing import closing
from attendance.models import ClosedMonth
from attendance.reports.months import this_month
from attendance.reports.warnings import month_warnings
from attendance.rules.figures import rounded
from attendance.rules.minutes import ONE_DAY
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_month


class CloseForm(forms.Form):
    month = forms.CharField(label=_("Month"), max_length=20, initial=lambda: f"{this_month() - ONE_DAY:%Y-%m}")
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

    @transaction.atomic
    def run_task(self, request: HttpRequest, answers: dict[str, Any]) -> str:
        month = parse_month(answers["month"])
        closed = closing.close_month(actor_of(request), month, force=answers["force"])
        # Judged on the very figures that would be stored. The refusal undoes the closing.
        if not (closed.was_closed or answers.get("despite_warnings")) and (
            warnings := month_warnings(month, closed.people)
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
            closing.reopen_month(actor_of(request), record.month)
            self.log_change(request, record, str(_("Reopened.")))
            self.message_user(request, _("%(month)s is open again.") % {"month": record})
