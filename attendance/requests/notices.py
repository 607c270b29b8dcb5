"""Tells the approver of a request, and then the requester of what became of it."""

from collections.abc import Iterable
from functools import partial

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from attendance import wording
from attendance.models import Request
from attendance.requests.permissions import approvers_of
from officeportal.core.text import one_line
from officeportal.notifications.kinds import declare_kind
from officeportal.notifications.sending import mark_outdated, notify, retract

AWAITING = declare_kind("requestAwaiting", gettext_lazy("A request waits for your decision"))
DECIDED = declare_kind("requestDecided", gettext_lazy("Your request was approved or rejected"))
CANCELLED = declare_kind("requestCancelled", gettext_lazy("Someone else cancelled your request"))


def _path(request: Request) -> str:
    return f"/requests/?request={request.pk}"


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, map(one_line, lines)))


def _awaiting_text(request: Request) -> str:
    title = _("To decide: %(type)s for %(name)s") % {"type": request.type_name, "name": request.employee.name}
    return _lines(title, f"#{request.pk} · {request.employee.code} · {wording.period(request)}", request.reason)


def _settled_text(request: Request, remark: str) -> str:
    facts = [f"#{request.pk}", wording.period(request)]
    if decider := request.decided_by:
        facts.append(_("Handled by %(name)s") % {"name": decider.first_name or decider.username})
    title = _("Your request for %(type)s: %(status)s")
    return _lines(
        title % {"type": request.type_name, "status": request.get_status_display()}, " · ".join(facts), remark
    )


def tell_approver(actor: User, request: Request) -> None:
    notify(actor, approvers_of(request), AWAITING, partial(_awaiting_text, request), _path(request))


def tell_requester(actor: User, request: Request, remark: str | None = None) -> None:
    kind = CANCELLED if request.status == Request.Status.CANCELLED else DECIDED
    word = partial(_settled_text, request, request.comment if remark is None else remark)
    notify(actor, [request.employee.user], kind, word, _path(request))


def tell_new_approver(actor: User, request: Request) -> None:
    retract(AWAITING, [_path(request)])
    tell_approver(actor, request)


def mark_settled(requests: Iterable[Request]) -> None:
    """They stop counting on their approvers' bells."""
    mark_outdated(AWAITING, [_path(request) for request in requests])
