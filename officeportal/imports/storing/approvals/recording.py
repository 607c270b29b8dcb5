"""Turns DingTalk's approvals into requests, and remembers which each has become."""

from collections import defaultdict
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.bulk import NotedOutcome
from attendance.models import Request
from attendance.reports.facts import load_schedules, rows_of
from attendance.requests import importing
from attendance.rules.claims import OVERTIME
from attendance.rules.minutes import HOUR
from attendance.rules.schedule import Schedule
from officeportal.core.errors import PortalError
from officeportal.core.notation import format_moment
from officeportal.imports.batch import Approval, RequestRow
from officeportal.imports.models import ExportedApproval
from officeportal.imports.storing.advice import some_of
from officeportal.imports.storing.approvals.placing import (
    Stretch,
    holds,
    minutes_outside_shifts,
    place_overtime,
    unplaceable,
)
from officeportal.imports.storing.context import ImportContext
from officeportal.imports.storing.facts import claim_key, draft_of, with_known_types

# More than meals would explain.
_LONGEST_BREAKS = 2 * HOUR
_LONGEST_OVERTIME_DAYS = 31


class _Part(NamedTuple):
    """One request of an approval."""

    row: RequestRow
    link: ExportedApproval
    was_approved: bool
    # What was done to the stored request to make it this one.
    change: NotedOutcome | None = None


def store_approvals(context: ImportContext) -> None:
    if not (approvals := context.known(context.batch.approvals)):
        return
    splitter, parts = _Splitter(context, approvals), []
    for approval in approvals:
        with context.report.skipping(approval.place):
            parts += splitter.parts_of(approval)
    rows = with_known_types(context, [part.row for part in parts])
    numbered = [
        importing.NumberedRow(draft_of(context, row), row.status, part.link.request_id, part.was_approved)
        for row, part in zip(rows, parts, strict=True)
    ]
    people = {row.draft.employee.pk for row in numbered}
    links = ExportedApproval.objects.filter(request__in=rows_of(Request, people))
    taken = [key for key, person in links.values_list("request", "request__employee") if person in people]
    results = importing.record_numbered(context.actor, numbered, taken)
    outcomes = (part.change or outcome for part, (outcome, _request) in zip(parts, results, strict=True))
    context.report.record("requests", (row.place for row in rows), outcomes)
    recorded = [(part, request) for part, (_outcome, request) in zip(parts, results, strict=True) if request]
    _remember(recorded)
    _advise(context, recorded, splitter.shorter)


def _remember(recorded: list[tuple[_Part, Request]]) -> None:
    new = []
    for link, request in ((part.link, request) for part, request in recorded):
        if not link.pk and (link.number or link.start):
            link.request = request
            new.append(link)
        elif link.pk and link.request_id != request.pk:
            link.request = request
            link.save()
    ExportedApproval.objects.bulk_create(new, batch_size=2000)


def _advise(context: ImportContext, recorded: list[tuple[_Part, Request]], shorter: list[str]) -> None:
    unstated = [request for part, request in recorded if request.status in Request.LIVE and not part.row.compensation]
    assumed = importing.with_assumed_pay()
    if named := [f"{each.employee} {each.start_date}" for each in unstated if each.pk in assumed]:
        message = _(
            "The file does not say how this overtime is compensated. It counts as paid until you amend it, or another "
            "file says so: %(requests)s."
        )
        context.report.notes.append(message % {"requests": some_of(named)})
    if shorter:
        message = _(
            "This overtime counts from its start to its end, though DingTalk gives it fewer hours. If a break is "
            "missing, add it to the shift or amend the request: %(requests)s."
        )
        context.report.notes.append(message % {"requests": some_of(shorter)})


class _Splitter:
    """Turns each approval into the requests that claim its hours, and no others."""

    def __init__(self, context: ImportContext, approvals: list[Approval]) -> None:
        self._context = context
        self.shorter: list[str] = []
        self._links: defaultdict[tuple[str, str], list[ExportedApproval]] = defaultdict(list)
        claims = {claim_key(context, approval.request) for approval in approvals}
        for link in ExportedApproval.objects.order_by("start").iterator():
            if link.claim in claims:
                self._links[link.number, link.claim].append(link)
        timed = [(each, whole) for each in approvals if (each.days or each.hours) and (whole := _stretch(each.request))]
        dates = [timezone.localdate(edge) for _approval, whole in timed for edge in whole]
        people = {context.employee(approval.who) for approval, _whole in timed}
        self._schedules = load_schedules(people, min(dates), max(dates)) if timed else {}

    def parts_of(self, approval: Approval) -> list[_Part]:
        row, number = approval.request, approval.number[: ExportedApproval.LONGEST_NUMBER]
        claim, change = claim_key(self._context, row), None
        links = self._links.get((number, claim)) or [ExportedApproval(number=number, claim=claim)]
        # One that was refused or withdrawn claims nothing, wherever it lies.
        if not links[0].pk and row.status in Request.LIVE and len(days := self._days(approval)) > 1:
            links = [ExportedApproval(number=number, claim=claim, start=start, end=end) for start, end in days]
            row, change = self._in_place_of_whole(row, days[0])
        rows = (row._replace(start=link.start, end=link.end) if link.start else row for link in links)
        return [
            _Part(each, link, approval.was_approved, change if link is links[0] else None)
            for each, link in zip(rows, links, strict=True)
        ]

    def _days(self, approval: Approval) -> list[Stretch]:
        """Fewer than two if it stays as it is."""
        row, whole = approval.request, _stretch(approval.request)
        if approval.fault:
            raise PortalError(_("Its days (明细) cannot be read. %(cause)s") % {"cause": approval.fault})
        if row.type != OVERTIME:
            _require_each_day(approval)
        if row.type != OVERTIME or not whole or not (approval.days or approval.hours):
            return []
        schedule = self._schedules[self._context.employee(row.who).pk]
        try:
            if approval.days:
                return place_overtime(whole, approval.days, schedule)
            self._check_length(row, whole, approval.hours or Decimal(), schedule)
        except PortalError as refusal:
            if not (stored := self._stored_whole(row)) or stored.status not in Request.LIVE:
                raise
            hint = _("Another file has brought it as %(request)s. Check that.") % {"request": wording.describe(stored)}
            raise PortalError(wording.sentences([refusal.message, hint])) from None
        return []

    def _check_length(self, row: RequestRow, whole: Stretch, hours: Decimal, schedule: Schedule) -> None:
        surplus = 0 if holds(whole, hours, schedule) else minutes_outside_shifts(whole, schedule) - hours * HOUR
        if surplus > _LONGEST_BREAKS and timezone.localdate(whole[0]) != timezone.localdate(whole[1]):
            raise unplaceable(whole, hours)
        if surplus > 0:
            self.shorter.append(f"{self._context.employee(row.who)} {format_moment(whole[0])}")

    def _stored_whole(self, row: RequestRow) -> Request | None:
        """The monthly report brings it from its start to its end."""
        numbered = ExportedApproval.objects.values("request")
        return importing.imported_overtime(draft_of(self._context, row)).exclude(pk__in=numbered).first()

    def _in_place_of_whole(self, row: RequestRow, first_day: Stretch) -> tuple[RequestRow, NotedOutcome | None]:
        """That becomes its first day, and may say how the others are compensated."""
        if not (stored := self._stored_whole(row)):
            return row, None
        if stored.status not in Request.LIVE or (stored.start, stored.end) != (row.start, row.end):
            message = _("Another file has brought it, and it has been changed since, to %(request)s.")
            raise PortalError(message % {"request": wording.describe(stored)})
        if not row.compensation and stored.compensation == Request.Compensation.TIME_OFF:
            row = row._replace(compensation=stored.compensation)
        return row, importing.shorten(self._context.actor, stored, first_day[1])


def _stretch(row: RequestRow) -> Stretch | None:
    """None also for what its service will refuse."""
    if isinstance(row.start, datetime) and isinstance(row.end, datetime):
        is_usual = row.start < row.end and (row.end - row.start).days <= _LONGEST_OVERTIME_DAYS
        return (row.start, row.end) if is_usual else None
    return None


def _require_each_day(approval: Approval) -> None:
    """Leave or off-site work with 明细 is its whole period only if that is one day."""
    row = approval.request
    dates = {_date(edge) for edge in (row.start, row.end or row.start)}
    if approval.days and len(dates) > 1:
        raise PortalError(_("It claims only the hours in its 明细, and does not say at what times. Enter it by day."))


def _date(edge: date | datetime) -> date:
    return timezone.localdate(edge) if isinstance(edge, datetime) else edge
