"""The templates that HR downloads and fills in. Each imports as it is."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import IO

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.flows.notation import MANAGERS, FlowNames, type_name
from attendance.models import ApprovalFlow, AttendanceGroup, Request, Shift
from attendance.reports.xlsx import Cell, Worksheet, write_tables
from officeportal.company import access, directory
from officeportal.company.models import Employee
from officeportal.core.notation import dates_between, last_of_month, monday_of
from officeportal.imports.layouts.flows import FLOW_COLUMNS
from officeportal.imports.layouts.schedules import GROUP_COLUMNS, SHIFT_COLUMNS
from officeportal.imports.reading.headings import heading_for
from officeportal.imports.report import LAYOUTS

_WIDTHS = {"hours": 26, "pattern": 70, "department": 24, "email": 24, "group": 24, "shift": 18, "steps": 60, "cc": 36}
_ROSTER_COLUMNS = (
    *("employeeId", "name", "department", "hireDate", "endDate", "managerId", "group", "shift", "effectiveDate"),
    *("position", "staffType", "site", "probationEnd", "clockId", "priorYears", "email", "exempt"),
)
_MOST_NAMED = 20


def write_template(actor: User, layout: str, file: IO[bytes]) -> None:
    """In the active language."""
    access.require_hr(actor)
    write_tables(TEMPLATES[layout](), file)


def _sheet(
    layout: str, columns: Sequence[str], rows: list[dict[str, Cell]], notes: list[str], days: Sequence[date] = ()
) -> Worksheet:
    """A note starts as a footnote does, so an import passes over it."""
    headings = [(heading_for(column), _WIDTHS.get(column, 19)) for column in columns]
    footnotes: list[dict[str, Cell]] = [{columns[0]: _("Note: %(text)s") % {"text": note}} for note in notes]
    lines = [*rows, {}, *footnotes]
    return Worksheet(
        str(LAYOUTS[layout]),
        [*headings, *((day.isoformat(), 13) for day in days)],
        [[*map(line.get, columns), *[None] * len(days)] for line in lines],
    )


def _about_examples() -> str:
    return _("Replace the examples. A blank cell keeps what is stored.")


def _shifts() -> list[Worksheet]:
    rows: list[dict[str, Cell]] = [
        {
            "shift": _("Example office"),
            "hours": "09:00-12:00,13:00-18:00",
            "everySpan": _("no"),
            "grace": 5,
            "flex": 30,
        },
        {"shift": _("Example day"), "hours": "08:00-12:00,13:00-20:00", "everySpan": _("yes")},
        {"shift": _("Example night"), "hours": "20:00-08:00"},
    ]
    notes = [_about_examples(), _("A shift has up to three spans. Grace and flexible hours are in minutes.")]
    return [_sheet("shifts", ("shift", "hours", *SHIFT_COLUMNS), rows, notes)]


def _groups() -> list[Worksheet]:
    """With the shifts that its patterns name."""
    office, day, night, rest = _("Example office"), _("Example day"), _("Example night"), _("rest")
    five, six = [*[office] * 5, rest, rest], [*[office] * 6, rest]
    today, yes = timezone.localdate(), _("yes")
    monday = monday_of(today)
    rows: list[dict[str, Cell]] = [
        {
            "group": _("Example five-day week"),
            "pattern": "|".join(five),
            "followsHolidays": yes,
            "overtime": _("By approval"),
            "seriousLateMinutes": 30,
            "absentLateMinutes": 240,
            "correctionsPerMonth": 3,
            "correctionDays": 7,
        },
        {
            "group": _("Example alternate weeks"),
            "pattern": "|".join(six + five),
            "followsHolidays": yes,
            "patternStart": monday,
        },
        {
            "group": _("Example rotation"),
            "pattern": "|".join([day, day, night, night, rest, rest]),
            "patternStart": monday,
            "overtime": _("By punches"),
            "hoursCycle": _("Each month"),
        },
        {"group": _("Example part-time"), "pattern": _("free")},
    ]
    notes = [
        _about_examples(),
        _("A pattern is days in order, parted by |. Each is a shift, rest or free. By default it starts on Monday."),
        _("Overtime is by approval or by punches. Hours may be totalled each month, quarter or year."),
        _("To lift a limit on punch corrections, write “no limit”."),
    ]
    return [_sheet("groups", ("group", *GROUP_COLUMNS), rows, notes), *_shifts()]


def _roster() -> list[Worksheet]:
    month = timezone.localdate().replace(day=1)
    common: dict[str, Cell] = {
        "department": _("Example department"),
        "hireDate": month,
        "group": AttendanceGroup.objects.values_list("name", flat=True).first(),
        "staffType": _("Full-time"),
        "site": _("Head office"),
    }
    rows: list[dict[str, Cell]] = [
        common | {"employeeId": "EXAMPLE1", "name": _("Example manager"), "position": _("Team leader")},
        common
        | {
            "employeeId": "EXAMPLE2",
            "name": _("Example employee"),
            "managerId": "EXAMPLE1",
            "probationEnd": month + timedelta(days=90),
        },
    ]
    notes = [_about_examples(), _("With an effective date, another department, group or shift holds from that date.")]
    return [_sheet("roster", _ROSTER_COLUMNS, rows, notes)]


def _rota_grid() -> list[Worksheet]:
    """Next month, for those who will be employed in it."""
    first = last_of_month(timezone.localdate()) + timedelta(days=1)
    last = last_of_month(first)
    people = directory.employed_between(Employee.objects.select_related("department"), first, last)
    rows: list[dict[str, Cell]] = [
        {"employeeId": person.code, "name": person.name, "department": person.department_path}
        for person in people.order_by("department__path", "code")
    ]
    notes = [
        _("A cell is a shift's name or hours, rest or free. An empty one changes nothing."),
        _("The shifts are: %(names)s") % {"names": "; ".join(map(str, Shift.objects.all()[:_MOST_NAMED]))},
    ]
    return [_sheet("rotaGrid", ("employeeId", "name", "department"), rows, notes, dates_between(first, last))]


def _flows() -> list[Worksheet]:
    """The company's own, once it has any: an example would replace a real flow of the same type."""
    stored = list(ApprovalFlow.objects.select_related("department", "leave_type"))
    flows = stored or [
        ApprovalFlow(steps=[MANAGERS[0]]),
        ApprovalFlow(over_days=3, steps=[*MANAGERS[:2], ApprovalFlow.HR]),
        ApprovalFlow(kind=Request.Kind.OVERTIME, steps=[MANAGERS[0], ApprovalFlow.HR]),
    ]
    names = FlowNames(flows)
    rows: list[dict[str, Cell]] = [
        {
            "type": type_name(flow),
            "steps": names.steps(flow.steps),
            "overDays": float(flow.over_days) or None,
            "department": flow.department.path if flow.department else None,
            "cc": names.cc(flow.cc) or None,
        }
        for flow in flows
    ]
    notes = [
        *([] if stored else [_("Replace the examples: once imported, they hold for the whole company.")]),
        _("Type, days and department together name a flow. Leave the days empty for any length."),
        _("Steps are parted by > or →. Each is manager, manager2 (their manager), hr, or an employee's ID or name."),
        _("Those told of the result are parted by |. A blank cell keeps them, and “nobody” removes them."),
    ]
    return [_sheet("flows", ("type", "steps", *FLOW_COLUMNS), rows, notes)]


TEMPLATES: dict[str, Callable[[], list[Worksheet]]] = {
    "shifts": _shifts,
    "groups": _groups,
    "roster": _roster,
    "rotaGrid": _rota_grid,
    "flows": _flows,
}
