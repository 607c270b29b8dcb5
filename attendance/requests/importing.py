"""Records requests that were made and decided elsewhere. No balance refuses them, and nobody is told."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.bulk import NotedOutcome, Outcome, changed, kept, store_with_history
from attendance.closing.guards import ClosedMonths, lock_people
from attendance.leave.types import RequestTypes
from attendance.models import LeaveType, Request, Withdrawal
from attendance.models.requests import CLAIM_FIELDS
from attendance.reports.facts import requests_between, rows_of, schedules_for
from attendance.requests import notices
from attendance.requests.checks import refuse_clash, twins_of
from attendance.requests.drafts import Draft, complete, new_request
from attendance.requests.periods import work_dates
from attendance.requests.steps import keep_steps
from attendance.rules.days import MARGIN
from attendance.rules.schedule import Schedule
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError

_Status = Request.Status
# What a newer file may turn a stored request into.
_NEXT: dict[str, tuple[str, ...]] = {
    _Status.PENDING: (_Status.APPROVED, _Status.REJECTED, _Status.CANCELLED),
    _Status.APPROVED: (_Status.REJECTED, _Status.CANCELLED),
}


@transaction.atomic
def record_requests(actor: User, rows: Sequence[tuple[Draft, str]]) -> list[Outcome]:
    """Each row is a request and its status."""
    access.require_hr(actor)
    types = RequestTypes()
    outcomes: dict[int, Outcome] = {}
    requests: dict[int, Request] = {}
    for index, (draft, status) in enumerate(rows):
        try:
            requests[index] = new_request(draft, types)
            requests[index].status = requests[index].imported_status = status
        except PortalError as error:
            outcomes[index] = error
    if requests:
        recorder = _Recorder(actor, list(requests.values()))
        # Live ones first, so that a rejected attempt beside an approved one does not read as news of that one.
        for index in sorted(requests, key=lambda index: requests[index].status not in Request.LIVE):
            try:
                outcomes[index] = recorder.record(requests[index])
            except PortalError as error:
                outcomes[index] = error
        notices.mark_settled(request for request in recorder.changed if request.pk)
        store_with_history(
            actor, recorder.changed, ["status", "imported_status", "decided_by", "decided_at", "comment"]
        )
    return [outcomes[index] for index in range(len(rows))]


def status_change(employee: Employee, request: Request, former: str) -> NotedOutcome:
    subject = f"{employee} {request.type_name} {wording.period(request)}"
    return changed(subject, _Status(former).label, request.get_status_display())


def _is_old_news(status: str, stored: Request) -> bool:
    approved_since = (status, stored.imported_status) == (_Status.PENDING, _Status.APPROVED)
    return approved_since or status in (stored.status, stored.imported_status)


def _unchanged(row: Request, twins: list[Request], schedule: Schedule, compensation: str) -> Outcome:
    """With a note, if none of the stored ones is as the row says. `compensation` is empty unless the row states it."""
    for twin in twins:
        is_alike = twin.status == row.status and compensation in ("", twin.compensation)
        if twin.pk is None or (is_alike and twins_of(row, [twin], schedule)):
            return "unchanged"
    stored, offered = (
        f"{wording.describe(each)} {each.get_compensation_display()}".strip() for each in (twins[0], row)
    )
    return kept(row.employee, stored, offered)


class _Recorder:
    def __init__(self, actor: User, requests: list[Request]) -> None:
        self.actor = actor
        lock_people({request.employee_id for request in requests})
        self.closed = ClosedMonths()
        self.schedules = schedules_for(requests)
        self.changed: list[Request] = []
        # The requests that a row of this file already stands for, by identity since new ones have no key yet.
        self.spoken_for: set[int] = set()
        self.known: dict[int, list[Request]] = defaultdict(list)
        first, last = min(each.start_date for each in requests), max(each.end_date for each in requests)
        for stored in requests_between(self.schedules, first, last).select_related("leave_type"):
            self.known[stored.employee_id].append(stored)
        self._load_amended(first, last)

    def _load_amended(self, first: date, last: date) -> None:
        """A file still lists a request as it was before HR amended it."""
        loaded = {each.pk: each for known in self.known.values() for each in known}
        history = Request.history.filter(start_date__lte=last + MARGIN, end_date__gte=first - MARGIN)
        history = history.filter(id__in=Request.history.filter(history_type="~").values("id"))
        amended = rows_of(Request, self.schedules).filter(pk__in=history.values("id")).select_related("leave_type")
        self.amended = {each.pk: loaded.get(each.pk, each) for each in amended}
        self.versions: dict[int, list[Request]] = defaultdict(list)
        leave_types = LeaveType.objects.in_bulk()
        for fields in history.values("id", "employee_id", "leave_type_id", "daily", *CLAIM_FIELDS):
            if fields["id"] in self.amended:
                version = Request(**fields)
                version.leave_type = leave_types.get(fields["leave_type_id"])
                self.versions[version.employee_id].append(version)

    def _twins(self, request: Request, schedule: Schedule) -> list[Request]:
        person = request.employee_id
        return twins_of(request, self.known[person], schedule) or [
            self.amended[version.pk] for version in twins_of(request, self.versions[person], schedule)
        ]

    def _keep_decision(self, approved: Request, status: str) -> None:
        """The file overturns what was approved in the portal, and must not do so under the approver's name."""
        keep_steps(approved)
        importer, comment = access.stored(self.actor), _("By an imported file.")
        if status == _Status.CANCELLED:
            Withdrawal.objects.create(request=approved, by=importer, comment=comment)
        else:
            approved.decided_by, approved.decided_at, approved.comment = importer, timezone.now(), comment

    def record(self, request: Request) -> Outcome:
        schedule, known = self.schedules[request.employee_id], self.known[request.employee_id]
        compensation = request.compensation
        complete(request, schedule)
        twins = self._twins(request, schedule)
        if same := [twin for twin in twins if _is_old_news(request.status, twin)]:
            self.spoken_for.add(id(same[0]))
            return _unchanged(request, same, schedule, compensation)
        live = next((twin for twin in twins if twin.status in Request.LIVE), None)
        is_news = live is not None and request.status in _NEXT[live.status]
        if live and request.status in Request.LIVE and not is_news:
            return _unchanged(request, [live], schedule, compensation)
        self.closed.require_open(work_dates(request, schedule))
        if live and is_news and (request.status in Request.LIVE or id(live) not in self.spoken_for):
            self.closed.require_open(work_dates(live, schedule))
            if live.decided_at:
                self._keep_decision(live, request.status)
            former, live.status = live.status, request.status
            if live.status == _Status.APPROVED:
                live.imported_status = live.status
            self.spoken_for.add(id(live))
            if live.pk:
                self.changed.append(live)
            outcome = status_change(request.employee, live, former)
            if not twins_of(request, [live], schedule):
                difference = kept(request.employee, wording.period(live), wording.period(request))
                outcome.note = wording.sentences([f"{outcome.note}.", difference.note])
            return outcome
        # Other overlaps are history too, and the rules count such time once.
        if request.status in Request.LIVE and request.kind == Request.Kind.LEAVE:
            refuse_clash(request, (each for each in known if each.kind == request.kind), schedule)
        known.append(request)
        self.spoken_for.add(id(request))
        self.changed.append(request)
        return "created"
