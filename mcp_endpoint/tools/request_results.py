"""What the request and balance tools answer."""

import datetime
from typing import Literal, Self

from django.utils import timezone

from attendance import wording
from attendance.leave.balances import Account
from attendance.requests.queries import RequestView
from attendance.rules.ledger import total
from mcp_endpoint.fields import Page, Result
from mcp_endpoint.tools.attendance_results import Number, Whose, whose
from officeportal.company.access import HR_GROUP


class RequestShown(Whose):
    request_id: str
    type: str
    type_name: str
    start: str
    end: str
    half: str | None
    period: str
    days: Number | None
    hours: Number | None
    compensation: str | None
    reason: str
    status: str
    status_name: str
    approver: str
    approver_id: str | None
    decided_by: str | None
    comment: str
    can_decide: bool
    can_cancel: bool

    @classmethod
    def of(cls, view: RequestView) -> Self:
        request, decider = view.request, view.request.decided_by
        return cls(
            **whose(request.employee),
            request_id=str(request.pk),
            type=request.type,
            type_name=request.type_name,
            start=wording.written(request.start),
            end=wording.written(request.end),
            half=wording.half_of(request),
            period=wording.period(request),
            days=view.length.days,
            hours=view.length.hours,
            compensation=request.compensation or None,
            reason=request.reason,
            status=request.status,
            status_name=request.get_status_display(),
            approver=view.approver.name if view.approver else HR_GROUP,
            approver_id=view.approver.code if view.approver else None,
            decided_by=(decider.first_name or decider.username) if decider else None,
            comment=request.comment,
            can_decide=view.can_decide,
            can_cancel=view.can_cancel,
        )


class Submitted(RequestShown):
    repeated: bool = False


class Expiring(Result):
    amount: Number
    date: datetime.date


class Balance(Whose):
    year: int
    type: str
    type_name: str
    unit: Literal["days", "hours"]
    entitled: Number
    used: Number
    pending: Number
    left: Number
    expiring: list[Expiring]

    @classmethod
    def of(cls, account: Account, year: int) -> Self:
        ledger, today = account.ledger(year), timezone.localdate()
        return cls(
            **whose(account.employee),
            year=year,
            type=account.leave_type.code,
            type_name=account.leave_type.name,
            unit="hours" if account.leave_type.in_hours else "days",
            entitled=ledger.entitled(today),
            used=total(ledger.used),
            pending=total(ledger.pending),
            left=ledger.left(today),
            expiring=[Expiring(amount=left, date=day) for day, left in ledger.unused_expiring() if day >= today],
        )


class Balances(Page[Balance]):
    warnings: list[str]
