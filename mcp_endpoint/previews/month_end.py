"""Summaries of the writes at the end of a month."""

from fractions import Fraction

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.rules.figures import rounded
from mcp_endpoint.previews import wording
from mcp_endpoint.summary import Fact, Summary
from mcp_endpoint.tools.attendance import check_attendance, close_month
from mcp_endpoint.tools.attendance_results import MonthClosed, StillOpen
from mcp_endpoint.tools.month_end import MonthAnswered, RemindersSent, confirm_month, send_reminders


def _still_open(topic: StillOpen) -> list[Fact]:
    total = len(topic.named) + topic.more
    if topic.about == "pending":
        return wording.each_on_a_line(_("Pending request"), topic.named, total)
    return [(f"{topic.title} ({topic.total})", wording.listed(topic.named, total))]


@close_month.preview()
def _close(actor: User, result: MonthClosed) -> Summary:
    outcome = _("Its figures no longer move. HR can reopen it in the admin.")
    facts = [
        (_("Month"), f"{result.month:%Y-%m}"),
        (_("People"), result.employees),
        (_("Days absent"), f"{rounded(result.absent_days):g}"),
        (_("Missing punches"), result.missing_punches),
        # Counted, since the part of a request that lies in the month gets an ID of its own.
        (_("Requests rejected by closing"), len(result.rejected_requests) or None),
        *(fact for topic in result.still_open for fact in _still_open(topic)),
        wording.already_so(True) if result.already_closed else (_("Outcome"), outcome),
        *wording.warnings(result.warnings),
    ]
    declined = _("All right. Nothing was changed.") if result.already_closed else _("The month stays open.")
    return Summary(close_month.title, facts, (_("Close the month"), _("Do not close"), declined))


@confirm_month.preview()
def _confirm(actor: User, result: MonthAnswered, agree: bool) -> Summary:
    month = check_attendance(actor, month=result.month)
    figures: dict[str, Fraction | int] = {
        _("Work days"): month.work_days,
        _("Actual days"): month.actual_days,
        _("Times late"): month.late_times,
        _("Times left early"): month.early_leave_times,
        _("Missing punches"): month.missing_punches,
        _("Days absent"): month.absent_days,
        _("Days of leave"): month.leave_days,
        _("Overtime hours"): month.overtime_hours,
    }
    facts = [
        (_("Employee"), wording.person(result.name, result.employee_id)),
        (_("Month"), f"{result.month:%Y-%m}"),
        *((label, f"{rounded(value):g}") for label, value in figures.items()),
        (pgettext("summary", "Remark"), result.comment),
    ]
    later = _("Do not answer yet"), _("No answer was sent to HR.")
    if agree:
        return Summary(_("Confirm that a month's figures are right"), facts, (_("Confirm the figures"), *later))
    return Summary(_("Tell HR that a month's figures are wrong"), facts, (_("Send the dispute"), *later))


@send_reminders.preview(unpaged=True)
def _remind(actor: User, result: RemindersSent) -> Summary:
    whom = {
        "exceptions": pgettext("value", "staff with days that need attention"),
        "approvals": pgettext("value", "approvers of pending requests"),
        "confirmation": pgettext("value", "staff yet to confirm, and opens the month for confirming"),
    }
    facts = [
        (pgettext("argument", "Reminds"), whom[result.about]),
        (_("Month"), f"{result.month:%Y-%m}"),
        (_("Department"), result.department),
        (_("People told"), result.total),
        (_("Recipients"), wording.listed([wording.person(each.name, each.employee_id) for each in result.items])),
        (_("Left out, told already today"), result.already_told or None),
        (_("Left out, cannot sign in"), result.cannot_sign_in or None),
    ]
    return Summary(send_reminders.title, facts, (_("Send the reminders"), _("Do not send"), _("No reminder was sent.")))
