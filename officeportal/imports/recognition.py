"""Finds out what each sheet of a file holds, and reads it into a batch."""

import re
from functools import partial

from django.utils.translation import gettext as _

from attendance.models import Shift
from officeportal.core.errors import PortalError
from officeportal.imports.batch import Batch, Progress
from officeportal.imports.layouts import (
    approvalexports,
    clocklog,
    clockreports,
    exports,
    grids,
    plain,
    results,
    rosters,
)
from officeportal.imports.reading.delimited import decoded, read_delimited
from officeportal.imports.reading.grids import find_grid
from officeportal.imports.reading.headings import title_of
from officeportal.imports.reading.sheets import Sheet, check_size
from officeportal.imports.reading.tables import Table, possible_tables
from officeportal.imports.reading.timecards import find_timecards
from officeportal.imports.reading.workbooks import is_workbook, read_workbook
from officeportal.imports.report import LAYOUTS, ImportReport


def read_file(name: str, data: bytes, report: ImportReport, progress: Progress, *, is_roster: bool = False) -> Batch:
    sheets = _sheets(name, data)
    if any(map(results.is_payroll_sheet, sheets)):
        raise PortalError(
            _("The file was not recognised. It is the portal's own workbook of results, which are never imported.")
        )
    batch = Batch(report, progress, sum(sheet.height for sheet in sheets))
    if not _read_clock_report(batch, sheets):
        _read_sheets(batch, sheets, is_roster)
    return batch


def _read_clock_report(batch: Batch, sheets: list[Sheet]) -> bool:
    """False if the file is none. Its other sheets look like a roster or a rota, and are the clock's own totals."""
    found = [(sheet, find_timecards(sheet)) for sheet in sheets]
    if not (reports := [(sheet, timecards) for sheet, timecards in found if timecards]):
        return False
    batch.report.layouts.append("clockReport")
    clockreports.read_clock_report(batch, reports)
    if others := [sheet.name for sheet, timecards in found if not timecards]:
        message = _("Only people and punches are read from a clock's report. These sheets were left out: %(sheets)s.")
        batch.report.notes.append(message % {"sheets": ", ".join(others[:30])})
    return True


def _read_sheets(batch: Batch, sheets: list[Sheet], is_roster: bool) -> None:
    report = batch.report
    exported: dict[exports.Vendor, list[Table]] = {}
    unread, doubts = [], []
    approvals = list(filter(None, map(approvalexports.find_approvals, sheets)))
    others = [sheet for sheet in sheets if not any(table.sheet is sheet for table in approvals)]
    recognised = [(sheet, _recognise(sheet, is_roster), find_grid(sheet)) for sheet in others]
    # Grids come last, since another sheet may bring their shifts.
    for sheet, found, grid in sorted(recognised, key=lambda each: bool(each[2])):
        is_plain = _is_plain_despite_days(found, is_roster)
        is_grid = bool(grid) and (not is_plain or any(block.filled(row) for block in grid for row in block.rows))
        match found:
            case Table() as table, exports.Vendor() as vendor:
                exported.setdefault(vendor, []).append(table)
            case _ if is_grid and not (doubt := grids.why_no_rota(grid, shifts := _shift_names(batch))):
                report.layouts.append("rotaGrid")
                grids.read_grid(batch, grid, shifts)
            case _ if is_grid and not is_plain:
                doubts.append(doubt)
            case Table() as table, plain.ROSTER if not is_roster and (
                doubt := rosters.why_doubted(table, plain.ROSTER.columns(table))
            ):
                doubts.append(doubt)
            case Table() as table, plain.Layout() as layout:
                _read_plain(batch, table, layout)
            case _ if clocklog.is_clock_log(sheet):
                report.layouts.append("clockLog")
                clocklog.read_clock_log(batch, sheet)
            case _:
                unread.append(sheet)
    for vendor, tables in exported.items():
        report.layouts.append(vendor.name)
        exports.read_export(batch, vendor, tables)
    if approvals:
        report.layouts.append("dingtalkApprovals")
        approvalexports.read_approvals(batch, approvals)
    if doubts and not report.layouts:
        raise PortalError(_("The file was not recognised. %(cause)s") % {"cause": doubts[0]})
    if not report.layouts:
        raise PortalError(_why_not_recognised(unread))
    report.layouts = list(dict.fromkeys(report.layouts))
    report.notes += [_("The sheet “%(sheet)s” was not recognised.") % {"sheet": sheet.name} for sheet in unread]
    report.notes += doubts


def _shift_names(batch: Batch) -> set[str]:
    names = [*Shift.objects.values_list("name", flat=True), *(row.key for row in batch.shifts)]
    return {name.casefold() for name in names}


def _is_plain_despite_days(found: tuple[Table, exports.Vendor | plain.Layout] | None, is_roster: bool) -> bool:
    """Any grid has IDs and names, which alone do not make it a roster."""
    return found is not None and (found[1] is not plain.ROSTER or is_roster or found[0].has("hireDate"))


def _sheets(name: str, data: bytes) -> list[Sheet]:
    check_size(len(data))
    if re.match(rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table|meta)", data[:1000], re.IGNORECASE):
        raise PortalError(_("The file is a web page or XML, whatever its name. Open it and save it as xlsx or CSV."))
    if is_workbook(data):
        sheets = read_workbook(data)
    elif clocklog.is_straight_from_a_clock(data):
        sheets = [read_delimited(name, data.decode(errors="replace"))]
    else:
        sheets = [read_delimited(name, decoded(data))]
    if filled := [sheet for sheet in sheets if next(sheet.lines(), None)]:
        return filled
    raise PortalError(_("The file is empty."))


def _recognise(sheet: Sheet, is_roster: bool) -> tuple[Table, exports.Vendor | plain.Layout] | None:
    for table in possible_tables(sheet):
        if vendor := exports.vendor_of(table):
            return table, vendor
        if complete := [layout for layout in _suitable(table, is_roster) if not layout.missing(table)]:
            return table, max(complete, key=lambda layout: len(layout.columns(table)))
    return None


def _suitable(table: Table, is_roster: bool = False) -> list[plain.Layout]:
    return [layout for layout in plain.LAYOUTS if (is_roster and layout is plain.ROSTER) or layout.suits(table)]


def _read_plain(batch: Batch, table: Table, layout: plain.Layout) -> None:
    batch.report.layouts.append(layout.name)
    columns = layout.columns(table)
    if doubled := sorted(table.doubled.intersection(columns)):
        raise PortalError(
            _("“%(sheet)s” has the column %(column)s twice. Remove or rename one.")
            % {"sheet": table.sheet.name, "column": title_of(doubled[0])}
        )
    batch.report.note_unread(table.sheet.name, table.headings_beside(columns))
    table.keep_only(columns)
    table.blank_keeps_old = layout.blank_keeps_old
    batch.read(table, partial(layout.read_row, batch))


def _why_not_recognised(sheets: list[Sheet]) -> str:
    near = [
        (len(layout.columns(table)) - len(layout.missing(table)), table, layout)
        for sheet in sheets
        for table in possible_tables(sheet)
        for layout in _suitable(table)
        if len(layout.missing(table)) < len(layout.required)
    ]
    if not near:
        return _(
            "The file was not recognised. It needs a header row, such as “employeeId, name” or “employeeId, time”, "
            "unless it is a clock's log or report, or an export from DingTalk or WeCom."
        )
    _score, table, layout = max(near, key=lambda candidate: candidate[0])
    return _(
        "The file was not recognised. The header in row %(row)d is nearest to the layout “%(layout)s”, "
        "but lacks: %(columns)s."
    ) % {
        "row": table.header_row,
        "layout": LAYOUTS[layout.name],
        "columns": ", ".join(map(title_of, layout.missing(table))),
    }
