"""Small invented files, and what an import makes of them."""

from datetime import datetime, timedelta
from io import BytesIO

import openpyxl
from django.utils import timezone

from attendance.models import Punch, Request, RotaEntry
from officeportal.company import access
from officeportal.imports.importing import import_file


def load(content, *, actor=None, dry_run=False, **options):
    """The JSON of an import, with only the kinds that were created."""
    data = content.encode() if isinstance(content, str) else content
    record = None if dry_run else lambda report: None
    result = import_file(actor or access.operator(), "file", data, record=record, **options).as_json()
    return result | {"created": {kind: count for kind, count in result["created"].items() if count}}


def reasons(result):
    return {row["row"]: row["reason"] for row in result["skipped"]}


def xlsx(*, merged=(), **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    workbook.save(file := BytesIO())
    return file.getvalue()


def _local(value):
    return f"{timezone.localtime(value):%Y-%m-%d %H:%M:%S}".removesuffix(":00")


def punches():
    stored = Punch.objects.order_by("employee__code", "time").values_list("employee__code", "time")
    return [(code, _local(time)) for code, time in stored]


def rota():
    stored = RotaEntry.objects.order_by("employee__code", "date").values_list("employee__code", "date", "shift__hours")
    return [(code, str(day), hours) for code, day, hours in stored]


def requests():
    """Type, start and end. A date with “pm” starts midway, and one with “am” ends there."""

    def edge(day, clock, half):
        return f"{day} {f'{clock:%H:%M}' if clock else half}".strip()

    return [
        (
            request.type,
            edge(request.start_date, request.start_time, "pm" * request.starts_midway),
            edge(request.end_date, request.end_time, "am" * request.ends_midway),
        )
        for request in Request.objects.order_by("start_date", "start_time", "pk")
    ]


def punch_rows(people, count):
    """Everyone's two punches a day from 2020 on, as a person's number and a naive moment."""
    for index in range(count):
        turn, person = divmod(index, people)
        day, is_out = divmod(turn, 2)
        yield person, datetime(2020, 1, 1, 18 if is_out else 8) + timedelta(days=day, seconds=index * 37 % 3600)


def punch_file(people, count):
    return "employeeId,time\n" + "".join(f"B{person},{moment}\n" for person, moment in punch_rows(people, count))
