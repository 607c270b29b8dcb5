"""Summaries of the writes to requests."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from attendance.leave.balances import load_accounts
from attendance.models import Request
from attendance.reports.facts import schedules_for
from attendance.requests.periods import leave_by_date
from attendance.requests.permissions import RequestRights
from attendance.wording import amount
from mcp_endpoint.fields import Page
from mcp_endpoint.previews import wording
from mcp_endpoint.summary import Fact, Summary
from mcp_endpoint.tools.request_results import RequestCancelled, RequestShown, Submitted
from mcp_endpoint.tools.requests import cancel_request, decide_requests, list_requests, submit_request
from officeportal.core.text import dotted


def _whose(request: RequestShown) -> str:
    return wording.person(request.name, request.employee_id)


def _period(request: RequestShown) -> str:
    return wording.with_weekdays(request.period)


def _length(request: RequestShown) -> str:
    days = None if request.days is None else amount(request.days, in_hours=False)
    hours = None if request.hours is None else amount(request.hours, in_hours=True)
    return f"{days} ({hours})" if days and hours else days or hours or ""


def _compensation(request: RequestShown) -> str:
    return str(Request.Compensation(request.compensation).label) if request.compensation else ""


def _approvers_to_come(request: RequestShown) -> str:
    waiting = (step for step in request.steps if step.status == "pending")
    return " → ".join(wording.person(step.approver, step.approver_id) for step in waiting)


def _rows(shown: Sequence[RequestShown]) -> list[Request]:
    keys = [each.request_id for each in shown]
    return list(Request.objects.filter(pk__in=keys).select_related("employee", "leave_type"))


def _balances(actor: User, shown: Sequence[RequestShown]) -> dict[str, str]:
    """By request, what is left of the balance that it draws on, if the actor may see that."""
    rights, today, drawing = RequestRights(actor), timezone.localdate(), defaultdict(list)
    for row in _rows(shown):
        if row.leave_type and row.leave_type.has_balance and rights.sees_records_of(row.employee):
            # Time in lieu runs on from year to year.
            first, last = (today, today) if row.leave_type.is_in_lieu else (row.start_date, row.end_date)
            drawing[row.leave_type, range(first.year, last.year + 1)].append(row)
    balances = {}
    for (leave_type, years), rows in drawing.items():
        accounts = load_accounts({row.employee for row in rows}, [leave_type], years)
        for row in rows:
            account = accounts[row.employee_id, leave_type.pk]
            left = {year: amount(account.ledger(year).left(today), in_hours=leave_type.in_hours) for year in years}
            balances[str(row.pk)] = wording.listed([f"{value} ({year})" for year, value in left.items()])
    return balances


def _days_counted(request: RequestShown) -> Fact:
    """Told only where the period has days that take no leave."""
    [row] = rows = _rows([request])
    dates = leave_by_date(row, schedules_for(rows)[row.employee_id]) if row.leave_type else {}
    has_others = len(dates) <= (row.end_date - row.start_date).days
    return _("Days counted"), wording.date_ranges(dates) if has_others else None


def _in_full(request: RequestShown) -> dict[str, object]:
    credited = None if request.credited_hours is None else amount(request.credited_hours, in_hours=True)
    return {
        _("Employee"): _whose(request),
        _("Type"): request.type_name,
        _("When"): _period(request),
        _("Length"): _length(request),
        _("Counts so far"): dotted(credited, request.credit_reason),
        _("Compensation"): _compensation(request),
        pgettext("request", "Reason"): request.reason,
    }


def _brief(request: RequestShown, balances: dict[str, str]) -> str:
    """The end of a request's line among several."""
    left, approvers = balances.get(request.request_id), _approvers_to_come(request)
    return dotted(
        _length(request),
        _compensation(request),
        left and _("balance after: %(left)s") % {"left": left},
        approvers and _("then waits for %(approvers)s") % {"approvers": approvers},
    )


def _newest_request(actor: User) -> int:
    return Request.objects.aggregate(newest=Max("pk"))["newest"] or 0


@submit_request.preview(before=_newest_request)
def _submit(actor: User, result: Submitted, before: int) -> Summary:
    if result.total == 1:
        title, facts = str(submit_request.title), _one_filed(actor, result)
    else:
        title, facts = _("Submit requests for %(count)d people") % {"count": result.total}, _team(actor, result, before)
    choices = _("Submit"), _("Do not submit"), _("Nothing was submitted.")
    return Summary(title, [*facts, *wording.warnings(result.warnings)], choices)


def _one_filed(actor: User, result: Submitted) -> list[Fact]:
    repeated = _("It is filed already (%(status)s), and nothing changes.") % {"status": result.status_name}
    return [
        *_in_full(result).items(),
        _days_counted(result),
        (_("Balance after"), _balances(actor, [result]).get(result.request_id)),
        (_("To be approved by"), _approvers_to_come(result)),
        (_("Note"), repeated if result.repeated else None),
    ]


def _team(actor: User, result: Submitted, newest_before: int) -> list[Fact]:
    shown = result.items[: wording.MOST_LISTED]
    balances, existing = _balances(actor, shown), {key for key in result.request_ids if int(key) <= newest_before}
    lines = [
        dotted(_whose(each), _("filed already") if each.request_id in existing else _brief(each, balances))
        for each in shown
    ]
    # A bare date means each person's own shift.
    periods = list(dict.fromkeys(map(_period, result.items)))
    new = next((each for each in result.items if each.request_id not in existing), None)
    return [
        (_("Type"), result.type_name),
        (_("When"), wording.listed(periods)),
        (pgettext("request", "Reason"), new and new.reason),
        *wording.each_on_a_line(_("Employee"), lines, result.total),
        (_("Filed already"), len(existing) or None),
    ]


@decide_requests.preview()
def _decide(actor: User, result: Page[RequestShown], approve: bool, comment: str) -> Summary:
    count, shown = result.total, result.items[: wording.MOST_LISTED]
    balances, first = _balances(actor, shown), shown[0]
    if approve:
        title = ngettext("Approve %(count)d request", "Approve %(count)d requests", count)
        buttons = pgettext("summary", "Approve"), _("Do not approve yet")
    else:
        title = ngettext("Reject %(count)d request", "Reject %(count)d requests", count)
        buttons = _("Reject"), _("Do not reject")
    facts: list[Fact]
    if count == 1:
        facts = [
            (_("Request"), f"#{first.request_id}"),
            *_in_full(first).items(),
            (_("Balance after"), balances.get(first.request_id)),
        ]
    else:
        lines = [
            dotted(f"#{each.request_id}", _whose(each), each.type_name, _period(each), _brief(each, balances))
            for each in shown
        ]
        facts = wording.each_on_a_line(buttons[0], lines, count)
    facts += [(_("Outcome"), _outcome(result.items, approve=approve)), (_("Comment"), comment)]
    declined = (
        _("The request still waits for a decision.") if count == 1 else _("The requests still wait for a decision.")
    )
    return Summary(title % {"count": count}, facts, (*buttons, declined))


def _outcome(decided: Sequence[RequestShown], *, approve: bool) -> str:
    if not approve:
        return _("Rejected for good. To ask again takes a new request.")
    if not (waiting := [each for each in decided if each.status == Request.Status.PENDING]):
        return _("Approved, with no further step.")
    if len(decided) == 1:
        return _("This step is approved. It then waits for %(approvers)s.") % {
            "approvers": _approvers_to_come(waiting[0])
        }
    counts = {"approved": len(decided) - len(waiting), "waiting": len(waiting)}
    return _("%(approved)d approved, and %(waiting)d passed on to the next approver.") % counts


def _request_as_it_is(actor: User, request_id: str) -> RequestShown | None:
    return list_requests(actor, request_ids=[request_id]).first


@cancel_request.preview(before=_request_as_it_is)
def _cancel(actor: User, result: RequestCancelled, before: RequestShown, comment: str) -> Summary:
    is_whole = result.status == Request.Status.CANCELLED
    old, new = _in_full(before), _in_full(before if is_whole else result)
    facts = [
        (_("Request"), f"#{result.request_id}"),
        *((label, wording.changed(old[label], value)) for label, value in new.items()),
        (_("Status"), wording.changed(before.status_name, result.status_name)),
        (_("Balance after"), _balances(actor, [result]).get(result.request_id)),
        (pgettext("summary", "Remark"), comment),
        wording.already_so((before.status, before.period) == (result.status, result.period)),
        *wording.warnings([before.cancel_warning] if is_whole and before.cancel_warning else result.warnings),
    ]
    title = cancel_request.title if is_whole else _("Shorten a request")
    confirm = _("Withdraw the request") if is_whole else _("Shorten the request")
    return Summary(title, facts, (confirm, _("Keep the request"), _("The request stays as it was.")))
