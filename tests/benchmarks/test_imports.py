"""Importing punches against a bare bulk_create. Times are CPU times. Each import has a process, for its memory."""

import json
import re
import time
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from attendance.models import Punch
from officeportal.company.models import Employee
from tests.imports.files import load, punch_file, punch_rows
from tests.support.processes import manage

PEOPLE, FEW, MANY = 1000, 50_000, 500_000


def peak_megabytes():
    # getrusage() would include the memory of the process that started this one.
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure(path):
    idle, start = peak_megabytes(), time.process_time()
    call_command("import_file", path)
    seconds = time.process_time() - start
    print(json.dumps({"seconds": seconds, "peak": peak_megabytes(), "added": peak_megabytes() - idle}))


def take_out(count):
    assert Punch.objects.count() == count
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Punch._meta.db_table}")


def imported(path, count):
    path.write_text(punch_file(PEOPLE, count))
    outcome = manage("shell", "-c", f"from {__name__} import measure; measure({str(path)!r})")
    assert outcome.returncode == 0, outcome.stderr
    take_out(count)
    return json.loads(outcome.stdout.splitlines()[-1])


def bulk_create_seconds():
    keys, zone = dict(Employee.objects.values_list("code", "pk")), timezone.get_current_timezone()
    rows = [(keys[f"B{person}"], moment.replace(tzinfo=zone)) for person, moment in punch_rows(PEOPLE, MANY)]
    start = time.process_time()
    Punch.objects.bulk_create((Punch(employee_id=key, time=moment, source="import") for key, moment in rows), 5000)
    seconds = time.process_time() - start
    take_out(MANY)
    return seconds


@pytest.mark.django_db(transaction=True)
def test_it_imports_half_a_million_punches(figure, tmp_path):
    load("employeeId,name\n" + "".join(f"B{number},B{number}\n" for number in range(PEOPLE)))

    few, many = (imported(tmp_path / "punches.csv", count) for count in (FEW, MANY))

    ratio = many["seconds"] / bulk_create_seconds()
    longer, larger = many["seconds"] / few["seconds"], many["added"] / few["added"]
    figure(
        f"Importing {MANY:,} punches from CSV",
        f"{many['seconds']:.1f} s, {ratio:.2f} × a bare bulk_create",
        "≤ 3 ×",
        ratio <= 3,
    )
    figure("Its peak memory", f"{many['peak']:.0f} MB", "< 1 GB", many["peak"] < 1024)
    figure(
        f"The same import, from {FEW:,} to {MANY:,} punches",
        f"{longer:.1f} × the time, {larger:.1f} × the added memory",
        "≤ 10 ×",
        max(longer, larger) <= 10,
    )
