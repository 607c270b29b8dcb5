import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from officeportal.imports.models import ImportRun
from tests.imports.files import punches
from tests.support.companies import Company

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text("employeeId,name\nA1,Ann\n")
    (tmp_path / "punches.csv").write_text("employeeId,time\nA1,2025-03-03 09:00\nA1,soon\n")

    def run(*arguments):
        run.out, run.errors = StringIO(), StringIO()
        call_command("import_file", *arguments, stdout=run.out, stderr=run.errors, no_color=True)

    return run


def test_it_prints_a_line_of_json_for_each_file_and_bad_rows_as_errors(run):
    run("roster.csv", "punches.csv", "--json")

    roster, punched = map(json.loads, run.out.getvalue().splitlines())
    reason = "“soon” is not a date. Write it as YYYY-MM-DD."
    assert (roster["layout"], roster["created"]["employees"], roster["created"]["punches"]) == ("roster", 1, 0)
    assert (punched["updated"], punched["unchanged"]) == (0, 0)
    assert punched["skipped"] == [{"sheet": "punches.csv", "row": 3, "reason": reason}]
    assert run.errors.getvalue() == f"punches.csv, row 3: {reason}\n"
    assert list(ImportRun.objects.values_list("file_name", "status")) == [
        ("punches.csv", "done"),
        ("roster.csv", "done"),
    ]


def test_it_stores_nothing_in_a_dry_run(run):
    run("punches.csv", "--dry-run", "--create-missing")

    lines = run.out.getvalue().splitlines()
    assert lines[:4] == [
        "punches.csv: Punches",
        "  Employees: 1 added, 0 changed, 0 unchanged",
        "  Punches: 1 added, 0 changed, 0 unchanged",
        "  Rows skipped: 1",
    ]
    assert (lines[-1], punches(), ImportRun.objects.count()) == ("  This was a dry run: nothing was stored.", [], 0)


def test_it_fails_for_a_bad_file_but_imports_the_others(run):
    with pytest.raises(CommandError, match=r"^absent.csv: The file cannot be opened: No such file or directory.$"):
        run("roster.csv", "absent.csv", "punches.csv")

    assert punches() == [("A1", "2025-03-03 09:00")]


def test_it_works_before_the_portal_was_ever_started(run, tmp_path):
    output = Company(tmp_path / "new").run("import_file", "roster.csv", "--json")

    assert json.loads(output)["created"]["employees"] == 1
