"""Tells each approver of a request in turn, and then the requester and those in cc of what became of it."""

from collections.abc import Iterable
from functools import partial

from django.contrib.auth.models import User
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from attendance import wording
from attendance.models import Request, Withdrawal
from attendance.requests.permissions import visible_requests
from attendance.requests.steps import Steps, users_of
from officeportal.company.models import Employee
from officeportal.core.roles import name_of
from officeportal.core.text import one_line
from officeportal.notifications.kinds import declare_kind
from officeportal.notifications.models import Notification
from officeportal.notifications.sending import mark_outdated, notify, retract, unheard

AWAITING = declare_kind("requestAwaiting", gettext_lazy("A request waits for your decision"))
DECIDED = declare_kind("requestDecided", gettext_lazy("Your request was approved or rejected"))
CANCELLED = declare_kind("requestCancelled", gettext_lazy("Someone else cancelled your request"))
COPIED = declare_kind("requestCopied", gettext_lazy("A request that you are copied on was decided or cancelled"))


def page_of(request: Request) -> str:
    return f"/requests/?request={request.pk}"


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, map(one_line, lines)))


def _awaiting_text(request: Request) -> str:
    title = _("To decide: %(type)s for %(name)s") % {"type": request.type_name, "name": request.employee.name}
    return _lines(title, f"#{request.pk} · {request.employee.code} · {wording.period(request)}", request.reason)


def _facts(request: Request, by: User | None) -> str:
    handled = [_("Handled by %(name)s") % {"name": name_of(by)}] if by else []
    return " · ".join([f"#{request.pk}", wording.period(request), *handled])


def _outcome(request: Request, withdrawal: Withdrawal | None) -> str:
    if withdrawal and withdrawal.from_date:
        return _("cancelled from %(day)s on") % {"day": withdrawal.from_date}
    return request.get_status_display()


def _settled_text(request: Request, remark: str, withdrawal: Withdrawal | None = None) -> str:
    title = _("Your request for %(type)s: %(status)s")
    return _lines(
        title % {"type": request.type_name, "status": _outcome(request, withdrawal)},
        _facts(request, withdrawal.by if withdrawal else request.decided_by),
        remark,
    )


def _copied_text(request: Request, withdrawal: Withdrawal | None) -> str:
    """With no reason or comment, which are for those who decide."""
    facts = {"type": request.type_name, "name": request.employee.name, "status": _outcome(request, withdrawal)}
    title = _("For your information: %(type)s for %(name)s, %(status)s") % facts
    return _lines(title, f"#{request.pk} · {request.employee.code} · {wording.period(request)}")


def tell_approver(actor: User, request: Request) -> None:
    if step := Steps().current(request):
        word, decision = partial(_awaiting_text, request), {"number": request.pk, "step": step.number}
        notify(actor, users_of(step), AWAITING, word, page_of(request), decision=decision)


def still_describes(notice: Notification, request: Request) -> bool:
    return _awaiting_text(request) == notice.text_in(get_language())


def decided_text(request: Request) -> str:
    """For the approver who has just decided a step."""
    facts = {"id": request.pk, "type": request.type_name, "name": request.employee.name}
    if request.status == Request.Status.REJECTED:
        return _("You rejected request %(id)s: %(type)s for %(name)s.") % facts
    done = _("You approved request %(id)s: %(type)s for %(name)s.") % facts
    return _lines(done, _("It now waits for its next approver.") if request.status == Request.Status.PENDING else "")


def tell_requester(actor: User, request: Request, remark: str | None = None) -> None:
    kind = CANCELLED if request.status == Request.Status.CANCELLED else DECIDED
    word = partial(_settled_text, request, request.comment if remark is None else remark)
    notify(actor, [request.employee.user], kind, word, page_of(request))


def tell_cc(actor: User, request: Request, withdrawal: Withdrawal | None = None) -> None:
    """Being in cc gives no right to open the request."""
    for person in Employee.objects.filter(pk__in=request.cc).exclude(pk=request.employee_id).select_related("user"):
        path = page_of(request) if visible_requests(person.user).filter(pk=request.pk).exists() else "/notifications/"
        notify(actor, [person.user], COPIED, partial(_copied_text, request, withdrawal), path)


def tell_of_withdrawal(actor: User, withdrawal: Withdrawal, *, was_approved: bool) -> None:
    """Those in cc hear of it only if they heard of the approval."""
    request = withdrawal.request
    word = partial(_settled_text, request, withdrawal.comment, withdrawal)
    notify(actor, [request.employee.user], CANCELLED, word, page_of(request))
    if was_approved:
        tell_cc(actor, request, withdrawal)


def tell_new_approver(actor: User, request: Request) -> None:
    retract(AWAITING, [page_of(request)])
    tell_approver(actor, request)


def lost_with_leavers(requests: Iterable[Request]) -> list[Request]:
    """Those of which only approvers who have since left were told."""
    by_path = {page_of(request): request for request in requests}
    return [by_path[path] for path in sorted(unheard(AWAITING, by_path))]


def mark_settled(requests: Iterable[Request]) -> None:
    """They stop counting on their approvers' bells."""
    mark_outdated(AWAITING, [page_of(request) for request in requests])
