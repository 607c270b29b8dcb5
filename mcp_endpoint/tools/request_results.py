"""What the request and balance tools answer."""

import datetime
from typing import Annotated, Any, Literal, Self

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone
from pydantic import Field

from attendance import wording
from attendance.leave.balances import Account
from attendance.models import ApprovalStep, Attachment, Request, Withdrawal
from attendance.requests.queries import RequestView
from attendance.rules.figures import hours
from attendance.rules.ledger import total
from mcp_endpoint.fields import MomentText, Page, Result
from mcp_endpoint.tools.attendance_results import Number, Whose, whose
from officeportal.company.access import HR_GROUP
from officeportal.company.models import Employee
from officeportal.core.addresses import absolute_url
from officeportal.core.roles import name_of


def _name_of(user: User | None) -> str | None:
    return name_of(user) if user else None


def approver_fields(approver: Employee | None) -> dict[str, Any]:
    return {"approver": approver.name if approver else HR_GROUP, "approver_id": approver.code if approver else None}


class RequestStep(Result):
    approver: str
    approver_id: str | None
    status: Annotated[str, Field(description="pending, approved, rejected, or skipped if the request ended before it")]
    decided_at: MomentText | None
    comment: str
    decided_by: str | None
    in_place: Annotated[bool, Field(description="Decided by someone above the approver, or by HR")]

    @classmethod
    def of(cls, step: ApprovalStep) -> Self:
        is_skipped = step.status == Request.Status.PENDING != step.request.status
        return cls(
            **approver_fields(step.approver),
            status="skipped" if is_skipped else step.status,
            decided_at=step.decided_at,
            comment=step.comment,
            decided_by=_name_of(step.decided_by),
            in_place=step.in_place,
        )


class Cancellation(Result):
    by: str | None
    at: MomentText
    from_date: Annotated[datetime.date | None, Field(description="If the days before it stayed")]
    comment: str

    @classmethod
    def of(cls, withdrawal: Withdrawal) -> Self:
        return cls(
            by=_name_of(withdrawal.by), at=withdrawal.at, from_date=withdrawal.from_date, comment=withdrawal.comment
        )


class AttachedFile(Result):
    attachment_id: str
    name: str
    content_type: str
    size: int
    url: str

    @classmethod
    def of(cls, file: Attachment) -> Self:
        url = absolute_url(reverse("attachment", args=[file.pk]))
        return cls(attachment_id=str(file.pk), name=file.name, content_type=file.content_type, size=file.size, url=url)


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
    daily: bool
    steps: list[RequestStep]
    step: Annotated[int | None, Field(description="The one that waits, from 1")]
    cancellations: list[Cancellation]
    attachments: Annotated[list[AttachedFile], Field(description="Only for its owner, its approvers and HR")]
    attachment_count: int
    asked_hours: Annotated[Number | None, Field(description="Overtime, from start to end")]
    credited_hours: Annotated[Number | None, Field(description="Overtime that counts so far, or would if approved")]
    credit_reason: str | None
    cancel_warning: Annotated[str | None, Field(description="Tell the person this before cancelling")]
    earliest_from_date: Annotated[datetime.date | None, Field(description="If the caller may shorten it")]
    latest_from_date: datetime.date | None

    @classmethod
    def of(cls, view: RequestView) -> Self:
        request, credit, steps = view.request, view.credit, list(map(RequestStep.of, view.steps))
        earliest, latest = view.shorten_between or (None, None)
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
            **approver_fields(view.approver),
            decided_by=_name_of(request.decided_by),
            comment=request.comment,
            can_decide=view.can_decide,
            can_cancel=view.can_cancel,
            daily=request.daily,
            steps=steps,
            step=next((number for number, step in enumerate(steps, 1) if step.status == "pending"), None),
            cancellations=list(map(Cancellation.of, view.withdrawals)),
            attachments=list(map(AttachedFile.of, view.attachments if view.sees_attachments else ())),
            attachment_count=len(view.attachments),
            asked_hours=view.length.asked_hours,
            credited_hours=hours(credit.minutes) if credit else None,
            credit_reason=(credit.reason or None) if credit else None,
            cancel_warning=view.cancel_warning,
            earliest_from_date=earliest,
            latest_from_date=latest,
        )


class Submitted(RequestShown):
    """For several people, the first one's request, with all of them in `items`."""

    repeated: bool = False
    warnings: list[str] = Field(default_factory=list)
    items: list[RequestShown] = Field(default_factory=list, description="For several people: the first 50")
    request_ids: list[str] = Field(default_factory=list)
    total: int = 1


class RequestCancelled(RequestShown):
    warnings: list[str] = Field(default_factory=list)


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
            expiring=[Expiring(amount=left, date=day) for day, left in ledger.still_to_expire(today)],
        )


class Balances(Page[Balance]):
    warnings: list[str]
    at_least: float | None
    most_left_first: bool
    download_url: str
