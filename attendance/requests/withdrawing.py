"""Cancelling a request, or the end of it for someone who is back early."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from attendance import wording
from attendance.closing.guards import ClosedMonths
from attendance.models import Request, Withdrawal
from attendance.reports.facts import schedules_for
from attendance.requests import notices
from attendance.requests.credit import overdrawn_warnings
from attendance.requests.parts import part_of
from attendance.requests.permissions import RequestRights, already_settled, not_theirs_to_cancel
from attendance.requests.queries import lock_requests
from attendance.requests.steps import keep_steps
from attendance.rules.minutes import ONE_DAY
from officeportal.company import access
from officeportal.core.errors import PortalError

_Status = Request.Status


@transaction.atomic
def cancel(actor: User, reference: int | str, *, from_date: date | None = None, comment: str = "") -> Request:
    """With `from_date`, the days before it stay. Doing the same again changes nothing."""
    [request] = lock_requests(actor, [reference])
    return _cancel(actor, request, from_date, comment)


def _cancel(actor: User, request: Request, from_date: date | None, comment: str) -> Request:
    rights = RequestRights(actor, [request])
    if not rights.sees_records_of(request.employee):
        raise not_theirs_to_cancel(request)
    is_done = request.status == _Status.CANCELLED or (
        from_date is not None and request.withdrawals.filter(from_date=from_date).exists()
    )
    if request.status not in Request.LIVE and not is_done:
        raise already_settled(request)
    [schedule] = schedules_for([request]).values()
    given_up = part_of(request, schedule, from_date) if from_date else request
    if is_done and (given_up is None or request.status == _Status.CANCELLED):
        return request
    if given_up is None:
        raise PortalError(
            _("%(request)s has no day from %(day)s on, so there is nothing to give back.")
            % {"request": wording.describe(request), "day": from_date}
        )
    closed = ClosedMonths().months
    if refusal := rights.why_not_cancel(given_up, schedule, closed):
        if between := rights.shorten_between(request, schedule, closed):
            advice = _("You may give back its days from %(day)s on.") % {"day": between[0]}
            raise PortalError(wording.sentences([refusal.message, advice]), refusal.kind)
        raise refusal
    if from_date and (kept := part_of(request, schedule, last=from_date - ONE_DAY)):
        _shorten(actor, kept, from_date, comment)
        return kept
    withdraw(actor, request, comment)
    return request


@transaction.atomic
def cancel_with_warnings(
    actor: User, reference: int | str, *, from_date: date | None = None, comment: str = ""
) -> tuple[Request, list[str]]:
    """Says so if that has taken the balance of time in lieu below zero."""
    [before] = lock_requests(actor, [reference])
    had_earned = before.status == _Status.APPROVED and before.compensation == Request.Compensation.TIME_OFF
    request = _cancel(actor, before, from_date, comment)
    return request, overdrawn_warnings(request.employee) if had_earned else []


def _shorten(actor: User, kept: Request, from_date: date, comment: str) -> None:
    kept.save_as(actor)
    withdrawal = Withdrawal.objects.create(request=kept, from_date=from_date, by=access.stored(actor), comment=comment)
    notices.tell_of_withdrawal(actor, withdrawal, was_approved=kept.status == _Status.APPROVED)
    if kept.status == _Status.PENDING:
        notices.tell_new_approver(actor, kept)


def withdraw(actor: User, request: Request, comment: str) -> None:
    """Records a cancellation that has been checked. An approval before it stays on record."""
    was_approved = request.status == _Status.APPROVED
    keep_steps(request)
    withdrawal = Withdrawal.objects.create(request=request, by=access.stored(actor), comment=comment)
    if request.decided_at is None:
        request.decided_by, request.decided_at, request.comment = withdrawal.by, withdrawal.at, comment
    request.status = _Status.CANCELLED
    request.save_as(actor)
    notices.mark_settled([request])
    notices.tell_of_withdrawal(actor, withdrawal, was_approved=was_approved)
