import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.utils.translation import gettext as _
from rich.console import Console
from rich.progress import Progress as ProgressBar

from officeportal.company import access
from officeportal.imports import runs
from officeportal.imports.batch import STAGES, Progress
from officeportal.imports.importing import import_file
from officeportal.imports.reading.sheets import MOST_BYTES
from officeportal.imports.report import ImportReport, count_rows, layout_name
from officeportal.ops.backups.upgrade import upgrade_database


class Command(BaseCommand):
    help = (
        "Imports shifts, groups, rosters, rotas, punches, requests, balances, rooms, clocks' logs and reports, "
        "DingTalk and WeCom reports, and DingTalk's approvals."
    )
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="CSV, TSV, xlsx or xls, taken in order")
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and store nothing")
        parser.add_argument("--create-missing", action="store_true", help="add the people who are not known yet")
        parser.add_argument(
            "--roster", action="store_true", help="read a list of people as a roster, whatever else it holds"
        )
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")

    def handle(self, *args: Any, files: list[Path], dry_run: bool, create_missing: bool, **options: Any) -> None:
        # A company may bring its files before it first starts the portal.
        if not connection.introspection.table_names():
            upgrade_database()
        runs.forget_old_previews()
        failures = []
        for path in files:
            report = _import(path, dry_run=dry_run, create_missing=create_missing, is_roster=options["roster"])
            for row in report.skipped:
                self.stderr.write(str(row))
            if options["json"]:
                self.stdout.write(json.dumps({"file": str(path), **report.as_json()}, ensure_ascii=False))
            elif not report.error:
                self.stdout.write("\n".join(_summary(path, report, dry_run=dry_run)))
            if report.error:
                failures.append(f"{path}: {report.error}")
        if failures:
            raise CommandError("\n".join(failures))


def _import(path: Path, *, dry_run: bool, create_missing: bool, is_roster: bool) -> ImportReport:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        return ImportReport(error=_("The file cannot be opened: %(cause)s.") % {"cause": error.strerror})
    actor, name = access.operator(), path.name.encode(errors="replace").decode()
    record = (
        None if dry_run else partial(runs.record_run, actor, name, create_missing=create_missing, is_roster=is_roster)
    )
    with _progress_bar() as progress:
        return import_file(
            actor, name, data, record=record, create_missing=create_missing, progress=progress, is_roster=is_roster
        )


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    console = Console(stderr=True)
    with ProgressBar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(str(STAGES["reading"]), total=None)
        yield lambda stage, share: bar.update(task, description=str(STAGES[stage]), completed=share, total=1)


def _summary(path: Path, report: ImportReport, *, dry_run: bool) -> Iterator[str]:
    result = report.as_json()
    yield f"{path}: {layout_name(result['layout'])}"
    for kind, added, changed, unchanged in count_rows(result):
        counts = {"kind": kind, "added": added, "changed": changed, "unchanged": unchanged}
        yield "  " + _("%(kind)s: %(added)d added, %(changed)d changed, %(unchanged)d unchanged") % counts
    if report.skipped:
        yield "  " + _("Rows skipped: %(count)d") % {"count": len(report.skipped)}
    yield from (f"  * {change}" for change in result["changes"])
    if report.differences:
        yield "  " + _("Kept as it is in the portal") + ":"
    yield from (f"  = {difference}" for difference in result["differences"])
    yield from (f"  - {note}" for note in report.notes)
    if dry_run:
        yield "  " + _("This was a dry run: nothing was stored.")
