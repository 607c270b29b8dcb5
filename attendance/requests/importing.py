"""Records requests that were made and decided elsewhere. No balance refuses them, and nobody is told."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from itertools import chain
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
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
from attendance.requests.periods import footprint, work_dates
from attendance.requests.steps import keep_steps
from attendance.rules.days import MARGIN
from attendance.rules.minutes import ONE_DAY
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
# Marks, in its history, overtime whose file did not say how it is compensated.
_ASSUMED_PAY = "compensation not stated"
# How far from the middle of a shift another system may part its halves, in minutes.
_MIDDAY = 90


class NumberedRow(NamedTuple):
    """A request that has a number where it was decided. `request` is the key of what that number has become."""

    draft: Draft
    status: str
    request: int | None = None
    # It was approved before it was cancelled, as a report of that time still says.
    was_approved: bool = False


def record_requests(actor: User, rows: Sequence[tuple[Draft, str]]) -> list[Outcome]:
    """Each row is a request and its status."""
    return [outcome for outcome, _request in _record(actor, [NumberedRow(*row) for row in rows], None)]


def record_numbered(
    actor: User, rows: Sequence[NumberedRow], numbered: Iterable[int]
) -> list[tuple[Outcome, Request | None]]:
    """Gives the request that each row stands for. `numbered` has a stored request's key once for each of its numbers.

    What becomes of one number is no news of another, although both ask for the same time.
    """
    return _record(actor, rows, Counter(numbered))


@transaction.atomic
def _record(
    actor: User, rows: Sequence[NumberedRow], numbers: Counter[int] | None
) -> list[tuple[Outcome, Request | None]]:
    access.require_hr(actor)
    types = RequestTypes()
    outcomes: dict[int, tuple[Outcome, Request | None]] = {}
    requests: dict[int, Request] = {}
    for index, (draft, status, _key, was_approved) in enumerate(rows):
        try:
            requests[index] = new_request(draft, types)
            requests[index].status = status
            requests[index].imported_status = _Status.APPROVED if was_approved else status
        except PortalError as error:
            outcomes[index] = error, None
    if requests:
        recorder = _Recorder(actor, list(requests.values()), numbers, {row.request for row in rows})
        # Live ones first, so that a rejected attempt beside an approved one does not read as news of that one.
        # Before even those come the known numbers, whose end may make room for another.
        for index in sorted(requests, key=lambda at: (not rows[at].request, requests[at].status not in Request.LIVE)):
            try:
                outcomes[index] = recorder.record(requests[index], rows[index].request)
            except PortalError as error:
                outcomes[index] = error, None
        stored = list(recorder.changed.values())
        notices.mark_settled(request for request in stored if request.pk and request.status != _Status.PENDING)
        fields = ["status", "imported_status", "decided_by", "decided_at", "comment", "compensation"]
        store_with_history(actor, stored, fields)
    return [outcomes[index] for index in range(len(rows))]


def with_assumed_pay() -> set[int]:
    """The overtime that is paid only because neither a file nor HR has said otherwise."""
    marked = Request.history.filter(history_type="+", history_change_reason=_ASSUMED_PAY).values("id")
    settled = Request.history.filter(compensation=Request.Compensation.TIME_OFF).values("id")
    return set(marked.exclude(id__in=settled).values_list("id", flat=True))


def imported_overtime(draft: Draft) -> QuerySet[Request]:
    """What a file has brought for just this time, even if HR has amended it since."""
    row = new_request(draft, RequestTypes())
    same = {field: getattr(row, field) for field in CLAIM_FIELDS if field != "compensation"}
    versions = Request.history.filter(employee=draft.employee, imported_status__in=Request.LIVE, **same)
    return Request.objects.filter(pk__in=versions.values("id"))


@transaction.atomic
def shorten(actor: User, request: Request, end: datetime) -> NotedOutcome:
    """A fuller file has shown that it ends sooner."""
    access.require_hr(actor)
    lock_people([request.employee_id])
    ClosedMonths().require_open(work_dates(request, schedules_for([request])[request.employee_id]))
    former, end = wording.period(request), timezone.localtime(end)
    request.end_date, request.end_time = end.date(), end.time()
    request.save_as(actor)
    return changed(f"{request.employee} {request.type_name}", former, wording.period(request))


def status_change(employee: Employee, request: Request, former: str) -> NotedOutcome:
    subject = f"{employee} {request.type_name} {wording.period(request)}"
    return changed(subject, _Status(former).label, request.get_status_display())


def _is_old_news(status: str, stored: Request) -> bool:
    approved_since = (status, stored.imported_status) == (_Status.PENDING, _Status.APPROVED)
    return approved_since or status in (stored.status, stored.imported_status)


def _alike(request: Request, others: Collection[Request], schedule: Schedule) -> list[Request]:
    return twins_of(request, others, schedule) or [
        each for each in others if _is_in_times(request, each, schedule) or _is_in_times(each, request, schedule)
    ]


def _is_in_times(timed: Request, by_days: Request, schedule: Schedule) -> bool:
    """DingTalk's monthly report has 08:30 to 12:00 where its export of approvals has a morning."""
    if (
        (timed.kind, timed.leave_type_id, timed.daily) != (by_days.kind, by_days.leave_type_id, by_days.daily)
        or None in (timed.start_time, timed.end_time)
        or (by_days.start_time, by_days.end_time) != (None, None)
        or timed.start_date > by_days.end_date + ONE_DAY
        or by_days.start_date > timed.end_date
    ):
        return False
    ours, theirs = (sorted(chain(*footprint(each, schedule).values())) for each in (timed, by_days))
    return bool(ours and theirs) and (
        abs(ours[0][0] - theirs[0][0]) <= _MIDDAY * by_days.starts_midway
        and abs(ours[-1][1] - theirs[-1][1]) <= _MIDDAY * by_days.ends_midway
    )


def _unchanged(row: Request, twins: list[Request], schedule: Schedule, compensation: str) -> Outcome:
    """With a note, if none of the stored ones is as the row says. `compensation` is empty unless the row states it."""
    for twin in twins:
        is_alike = twin.status == row.status and compensation in ("", twin.compensation)
        if twin.pk is None or (is_alike and _alike(row, [twin], schedule)):
            return "unchanged"
    stored, offered = (
        f"{wording.describe(each)} {each.get_compensation_display()}".strip() for each in (twins[0], row)
    )
    return kept(row.employee, stored, offered)


class _Recorder:
    def __init__(
        self, actor: User, requests: list[Request], numbers: Counter[int] | None, keys: Collection[int | None]
    ) -> None:
        self.actor, self.numbers = actor, numbers
        lock_people({request.employee_id for request in requests})
        self.closed = ClosedMonths()
        self.schedules = schedules_for(requests)
        self.changed: dict[int, Request] = {}
        # The requests that a row of this file already stands for, by identity since new ones have no key yet.
        self.spoken_for: set[int] = set()
        self.known: dict[int, list[Request]] = defaultdict(list)
        first, last = min(each.start_date for each in requests), max(each.end_date for each in requests)
        for stored in requests_between(self.schedules, first, last).select_related("leave_type"):
            self.known[stored.employee_id].append(stored)
        self._load_amended(first, last)
        self.stored = {each.pk: each for known in self.known.values() for each in known} | self.amended
        self.stored |= Request.objects.in_bulk([key for key in keys if key and key not in self.stored])
        self.assumed_pay = with_assumed_pay() if any(each.compensation for each in requests) else set()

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
        return _alike(request, self.known[person], schedule) or [
            self.amended[version.pk] for version in _alike(request, self.versions[person], schedule)
        ]

    def _own(self, request: Request, key: int | None) -> Request | None:
        """What its number has become, unless it has ended and another number still stands for that."""
        if not key or self.numbers is None:
            return None
        if request.status not in Request.LIVE and self.stored[key].status in Request.LIVE and self.numbers[key] > 1:
            self.numbers[key] -= 1
            return None
        return self.stored[key]

    def _may_be(self, request: Request, twin: Request) -> bool:
        """Whether a number that is new here may be this stored request."""
        if self.numbers is None:
            return True
        if twin.pk is None or self.numbers[twin.pk]:
            return {request.status, twin.status} <= set(Request.LIVE) or request.status == twin.status
        # What was approved there is never rejected afterwards, so that was an earlier attempt.
        return (request.status, twin.imported_status) != (_Status.REJECTED, _Status.APPROVED)

    def _state_compensation(self, row: Request, twin: Request, schedule: Schedule) -> NotedOutcome | None:
        """One file may say what another left open."""
        is_news = twin.pk in self.assumed_pay and row.compensation != twin.compensation
        if not is_news or not {row.status, twin.status} <= set(Request.LIVE):
            return None
        self.closed.require_open(work_dates(twin, schedule))
        former, twin.compensation = twin.get_compensation_display(), row.compensation
        self.assumed_pay.remove(twin.pk)
        self.changed[id(twin)] = twin
        subject = f"{row.employee} {twin.type_name} {wording.period(twin)}"
        return changed(subject, former, twin.get_compensation_display())

    def _keep_decision(self, approved: Request, status: str) -> None:
        """The file overturns what was approved in the portal, and must not do so under the approver's name."""
        keep_steps(approved)
        importer, comment = access.stored(self.actor), _("By an imported file.")
        if status == _Status.CANCELLED:
            Withdrawal.objects.create(request=approved, by=importer, comment=comment)
        else:
            approved.decided_by, approved.decided_at, approved.comment = importer, timezone.now(), comment

    def record(self, request: Request, key: int | None) -> tuple[Outcome, Request]:
        schedule, compensation = self.schedules[request.employee_id], request.compensation
        complete(request, schedule)
        if request.compensation != compensation:
            request.explain_change(_ASSUMED_PAY)
        own = self._own(request, key)
        twins = [own] if own else [each for each in self._twins(request, schedule) if self._may_be(request, each)]
        notes = (self._state_compensation(request, twin, schedule) for twin in twins if compensation)
        stated = next(filter(None, notes), None)
        if own and own.status not in Request.LIVE:
            # An older export does not bring back what has ended.
            return _unchanged(request, twins, schedule, compensation), own
        outcome, stored = self._record_status(request, twins, compensation)
        if stated and isinstance(outcome, NotedOutcome):
            stated.note = wording.sentences([f"{stated.note}.", outcome.note])
        return stated or outcome, stored

    def _record_status(self, request: Request, twins: list[Request], compensation: str) -> tuple[Outcome, Request]:
        schedule, known = self.schedules[request.employee_id], self.known[request.employee_id]
        if same := [twin for twin in twins if _is_old_news(request.status, twin)]:
            self.spoken_for.add(id(same[0]))
            return _unchanged(request, same, schedule, compensation), same[0]
        live = next((twin for twin in twins if twin.status in Request.LIVE), None)
        is_news = live is not None and request.status in _NEXT[live.status]
        if live and request.status in Request.LIVE and not is_news:
            return _unchanged(request, [live], schedule, compensation), live
        self.closed.require_open(work_dates(request, schedule))
        if live and is_news and (request.status in Request.LIVE or id(live) not in self.spoken_for):
            self.closed.require_open(work_dates(live, schedule))
            if live.decided_at:
                self._keep_decision(live, request.status)
            former, live.status = live.status, request.status
            if live.status == _Status.APPROVED:
                live.imported_status = live.status
            self.spoken_for.add(id(live))
            self.changed[id(live)] = live
            outcome = status_change(request.employee, live, former)
            if not _alike(request, [live], schedule):
                difference = kept(request.employee, wording.period(live), wording.period(request))
                outcome.note = wording.sentences([f"{outcome.note}.", difference.note])
            return outcome, live
        # Other overlaps are history too, and the rules count such time once.
        if request.status in Request.LIVE and request.kind == Request.Kind.LEAVE:
            refuse_clash(request, (each for each in known if each.kind == request.kind), schedule)
        known.append(request)
        self.spoken_for.add(id(request))
        self.changed[id(request)] = request
        return "created", request
