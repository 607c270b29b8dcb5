"""The record of imports, and uploads that wait for their confirmation."""

from datetime import timedelta
from threading import Timer

from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.company import access
from officeportal.core.errors import PortalError
from officeportal.imports.batch import Progress
from officeportal.imports.importing import import_file
from officeportal.imports.models import ImportRun
from officeportal.imports.report import ImportReport

PREVIEW_LIFE = timedelta(minutes=30)
MOST_LISTED = 2000


def record_run(
    actor: User, name: str, report: ImportReport, *, create_missing: bool, content: bytes = b"", is_roster: bool = False
) -> ImportRun:
    """With `content`, it is a preview."""
    return ImportRun.objects.create(
        file_name=name[-255:],
        status=ImportRun.Status.PREVIEW if content else ImportRun.Status.DONE,
        create_missing=create_missing,
        is_roster=is_roster,
        result=report.as_json(MOST_LISTED),
        user=access.stored(actor),
        content=content,
    )


def keep_preview(
    actor: User, name: str, data: bytes, report: ImportReport, *, create_missing: bool, is_roster: bool = False
) -> ImportRun:
    run = record_run(actor, name, report, create_missing=create_missing, content=data, is_roster=is_roster)
    timer = Timer(PREVIEW_LIFE.total_seconds() + 1, _forget_and_close)
    timer.daemon = True
    timer.start()
    return run


def confirm(actor: User, run: ImportRun, progress: Progress) -> None:
    """The file is judged afresh, so what has changed since the preview is respected."""
    waiting = ImportRun.objects.filter(pk=run.pk, status=ImportRun.Status.PREVIEW)
    gone = PortalError(_("This upload has already been imported or discarded."), "conflict")

    def settle(report: ImportReport) -> None:
        done = {"status": ImportRun.Status.DONE, "content": b"", "created_at": timezone.now()}
        if not waiting.update(**done, result=report.as_json(MOST_LISTED), user=access.stored(actor)):
            raise gone

    if not (data := bytes(waiting.values_list("content", flat=True).first() or b"")):
        raise gone
    report = import_file(
        actor,
        run.file_name,
        data,
        record=settle,
        create_missing=run.create_missing,
        progress=progress,
        is_roster=run.is_roster,
    )
    if report.error:
        raise PortalError(report.error)


def discard(actor: User, run: ImportRun) -> None:
    access.require_hr(actor)
    ImportRun.objects.filter(pk=run.pk, status=ImportRun.Status.PREVIEW).delete()


def forget_old_previews() -> None:
    old = ImportRun.objects.filter(status=ImportRun.Status.PREVIEW, created_at__lt=timezone.now() - PREVIEW_LIFE)
    # Asking first keeps a page view from waiting for SQLite's write lock.
    if old.exists():
        old.delete()


def _forget_and_close() -> None:
    try:
        forget_old_previews()
    finally:
        connection.close()
