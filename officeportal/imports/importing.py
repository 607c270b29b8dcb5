"""The one way in for a file, from the command and from the upload page."""

from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Exists, Max, Model, OuterRef, QuerySet
from django.utils.translation import gettext as _

from attendance.models import ApprovalFlow, AttendanceGroup, LeaveType, Request, RotaEntry, Shift, ShiftAssignment
from attendance.requests.importing import status_change
from attendance.scheduling.shifts import delete_shift
from officeportal.company import access, staff
from officeportal.company.models import Department, Transfer
from officeportal.core.database.rehearsal import rehearsal
from officeportal.core.errors import PortalError
from officeportal.imports.batch import Batch, Progress
from officeportal.imports.models import ImportedExport
from officeportal.imports.recognition import read_file
from officeportal.imports.report import ImportReport
from officeportal.imports.storing import facts, records
from officeportal.imports.storing.accounts import store_accounts
from officeportal.imports.storing.advice import advice
from officeportal.imports.storing.approvals.recording import store_approvals
from officeportal.imports.storing.context import ImportContext
from officeportal.imports.storing.enrolled import store_enrolled
from officeportal.imports.storing.flows import store_flows
from officeportal.imports.storing.memberships import store_memberships
from officeportal.imports.storing.roster import store_roster

Record = TypeVar("Record", bound=Model)


def _store_people(context: ImportContext) -> None:
    """A last day cancels the requests that wait for days after it, which HR is shown too."""
    if not (context.batch.roster or context.batch.accounts or context.batch.enrolled):
        return
    pending = list(Request.objects.filter(status=Request.Status.PENDING).values_list("pk", flat=True))
    store_roster(context)
    store_accounts(context)
    store_enrolled(context)
    for request in Request.objects.filter(status=Request.Status.CANCELLED).in_bulk(pending).values():
        context.report.changes.append(status_change(request.employee, request, Request.Status.PENDING).note)


_STEPS = (
    records.store_shifts,
    records.store_groups,
    _store_people,
    facts.find_people,
    facts.store_rota,
    store_memberships,
    facts.store_punches,
    facts.store_requests,
    store_approvals,
    facts.store_balances,
    records.store_rooms,
    store_flows,
)


def import_file(
    actor: User,
    name: str,
    data: bytes,
    *,
    record: Callable[[ImportReport], object] | None,
    create_missing: bool = False,
    progress: Progress = lambda stage, share: None,
    is_roster: bool = False,
) -> ImportReport:
    """Stores the good rows in one transaction, in which `record` then notes the run.

    With no `record` it is a dry run: the same writes, undone at the end. A file that gives nothing has `error` set.
    With `is_roster`, HR vouches for a list of people that does not look like one.
    """
    access.require_hr(actor)
    report = ImportReport()
    try:
        batch = read_file(name, data, report, progress, is_roster=is_roster)
        # In order, each part of the punches is compared with only its own stretch of the stored ones.
        batch.punches.sort(key=lambda row: row.moment)
        progress("storing", 0)
        with transaction.atomic() if record else rehearsal():
            earlier = _remember(data) if batch.has_report else None
            _store(ImportContext(actor, batch, create_missing=create_missing, earlier=earlier))
            if record:
                record(report)
    except PortalError as refusal:
        return _failed(report, refusal.message)
    except IntegrityError:
        return _failed(report, _("Someone changed the same records meanwhile. Import the file again."))
    return report


def _remember(export: bytes) -> ImportedExport | None:
    """Gives its record as it was, if it had one."""
    record, is_new = ImportedExport.objects.get_or_create(digest=sha256(export).hexdigest())
    ImportedExport.objects.filter(pk=record.pk).update(kept_free_days=True)
    return None if is_new else record


def _failed(report: ImportReport, cause: str) -> ImportReport:
    return ImportReport(report.layouts, skipped=sorted(set(report.skipped)), error=cause)


def _to_come(model: type[Record]) -> QuerySet[Record]:
    rows = model._default_manager
    return rows.filter(pk__gt=rows.aggregate(last=Max("pk"))["last"] or 0)


def _store(context: ImportContext) -> None:
    actor, batch, report = context.actor, context.batch, context.report
    # These come into being along the way, when a row names them.
    departments, shifts, leave_types = _to_come(Department), _to_come(Shift), _to_come(LeaveType)
    for step in _STEPS:
        step(context)
    # In a grid, one cause may hold for many cells of a row.
    report.skipped = sorted(set(report.skipped))
    report.differences += context.other_labels
    _require_usable_row(batch)
    in_transfers = (Exists(Transfer.objects.filter(**{end: OuterRef("pk")})) for end in ("origin", "destination"))
    in_flows = Exists(ApprovalFlow.objects.filter(department=OuterRef("pk")))
    empty = departments.filter(*(~each for each in in_transfers), ~in_flows, employees=None, children=None)
    while unused := list(empty.all()):
        for department in unused:
            staff.delete_department(actor, department)
    wanted = {row.key for row in batch.shifts}.union(*(group.days for group in AttendanceGroup.objects.all()))
    for shift in shifts.exclude(name__in=wanted):
        if not any(model.objects.filter(shift=shift).exists() for model in (RotaEntry, ShiftAssignment)):
            delete_shift(actor, shift)
    for kind, added in (("departments", departments), ("shifts", shifts), ("leaveTypes", leave_types)):
        report.counts[kind, "created"] = added.count()
    report.notes += advice(context, list(shifts), list(leave_types))


def _require_usable_row(batch: Batch) -> None:
    """Someone added only for the sake of a refused row does not count."""
    report = batch.report
    lists_people = batch.roster or batch.has_report or batch.enrolled
    if any(count for (kind, _outcome), count in report.counts.items() if lists_people or kind != "employees"):
        return
    if report.skipped:
        raise PortalError(_("No row could be used. %(first)s") % {"first": report.skipped[0]})
    if "rotaGrid" not in report.layouts:
        raise PortalError(_("The file has a header but no rows."))
    report.notes.append(_("No day of the rota is filled in, so nothing changes."))
