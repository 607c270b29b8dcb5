"""The one way in for a file, from the command and from the upload page."""

from collections.abc import Callable
from typing import TypeVar

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Max, Model, QuerySet
from django.utils.translation import gettext as _

from attendance.models import LeaveType, Shift
from officeportal.company import access, staff
from officeportal.company.models import Department
from officeportal.core.errors import PortalError
from officeportal.imports.batch import Batch, Progress
from officeportal.imports.recognition import read_file
from officeportal.imports.report import ImportReport
from officeportal.imports.storing import facts
from officeportal.imports.storing.accounts import store_accounts
from officeportal.imports.storing.advice import advice
from officeportal.imports.storing.context import ImportContext
from officeportal.imports.storing.roster import store_roster

Record = TypeVar("Record", bound=Model)

_STEPS = (
    store_roster,
    store_accounts,
    facts.find_people,
    facts.store_rota,
    facts.store_punches,
    facts.store_requests,
    facts.store_balances,
    facts.store_rooms,
)


def import_file(
    actor: User,
    name: str,
    data: bytes,
    *,
    record: Callable[[ImportReport], object] | None,
    create_missing: bool = False,
    progress: Progress = lambda stage, share: None,
) -> ImportReport:
    """Stores the good rows in one transaction, in which `record` then notes the run.

    With no `record` it is a dry run: the same writes, undone at the end. A file that gives nothing has `error` set.
    """
    access.require_hr(actor)
    report = ImportReport()
    try:
        batch = read_file(name, data, report, progress)
        # In order, each part of the punches is compared with only its own stretch of the stored ones.
        batch.punches.sort(key=lambda row: row.moment)
        progress("storing", 0)
        with transaction.atomic():
            _store(actor, batch, create_missing=create_missing)
            if record:
                record(report)
            else:
                transaction.set_rollback(True)
    except PortalError as refusal:
        return _failed(report, refusal.message)
    except IntegrityError:
        return _failed(report, _("Someone changed the same records meanwhile. Import the file again."))
    return report


def _failed(report: ImportReport, cause: str) -> ImportReport:
    return ImportReport(report.layouts, skipped=sorted(report.skipped), error=cause)


def _to_come(model: type[Record]) -> QuerySet[Record]:
    records = model._default_manager
    return records.filter(pk__gt=records.aggregate(last=Max("pk"))["last"] or 0)


def _store(actor: User, batch: Batch, *, create_missing: bool) -> None:
    report, context = batch.report, ImportContext(actor, batch, create_missing=create_missing)
    # These come into being along the way, when a row names them.
    departments, shifts, leave_types = _to_come(Department), _to_come(Shift), _to_come(LeaveType)
    for step in _STEPS:
        step(context)
    report.skipped.sort()
    _require_usable_row(batch)
    while unused := list(departments.filter(employees=None, children=None)):
        for department in unused:
            staff.delete_department(actor, department)
    for kind, added in (("departments", departments), ("shifts", shifts), ("leaveTypes", leave_types)):
        report.counts[kind, "created"] = added.count()
    report.notes += advice(context, list(shifts), list(leave_types))


def _require_usable_row(batch: Batch) -> None:
    """Someone added only for the sake of a refused row does not count."""
    report = batch.report
    lists_people = batch.roster or batch.accounts
    if any(count for (kind, _outcome), count in report.counts.items() if lists_people or kind != "employees"):
        return
    if report.skipped:
        raise PortalError(_("No row could be used. %(first)s") % {"first": report.skipped[0]})
    raise PortalError(_("The file has a header but no rows."))
