"""Backups. One is a SQLite file whatever the database, so it also moves a company between the two engines."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.ops.backups import schema
from officeportal.ops.backups.rows import replace_rows

_UNFINISHED = "unfinished-backup-"
_DAY_SECONDS = 24 * 3600


@contextmanager
def _opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    connection = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})["default"]
    # A restore has two open at once: the backup, and the copy of what it replaces.
    connection.alias = str(path)
    connections[connection.alias] = connection
    try:
        yield connection
    finally:
        connection.close()
        del connections[connection.alias]


def _copy_sqlite(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source, timeout=30)) as reader, closing(sqlite3.connect(target, timeout=30)) as writer:
        reader.backup(writer)


def back_up(path: Path) -> None:
    """Writes the database as it was at one moment. An older file at `path` stays until the new one is whole."""
    live = connections["default"]
    if not schema.applied_migrations(live):
        raise PortalError(_("The database is empty. Check OFFICEPORTAL_HOME and DATABASE_URL."))
    if path.resolve() == Path(live.settings_dict["NAME"]).resolve():
        raise PortalError(_("That file is the database itself. Name another."))
    with TemporaryDirectory(prefix=_UNFINISHED, dir=path.parent) as folder:
        draft = Path(folder, "backup")
        draft.touch(0o600)
        if live.vendor == "sqlite":
            _copy_sqlite(live.settings_dict["NAME"], draft)
        else:
            with _opened(draft) as copy, transaction.atomic(), live.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                replace_rows(schema.migrate_to(copy, schema.applied_migrations(live)), live, copy)
        draft.replace(path)


def _kept_path(occasion: str) -> Path:
    folder: Path = settings.OFFICEPORTAL_HOME / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{timezone.localtime():%Y%m%d-%H%M%S-%f}-{occasion}.sqlite3"


def keep_copy(occasion: str) -> Path:
    """A backup in the data folder, ahead of a step that cannot be undone."""
    path = _kept_path(occasion)
    back_up(path)
    return path


def keep_nightly_copy(most: int) -> Path:
    """Older ones are deleted only once the new one is whole. Copies made for other occasions stay."""
    path = keep_copy("nightly")
    earlier = sorted(set(path.parent.glob("*-nightly.sqlite3")) - {path}, reverse=True)
    for old in earlier[most - 1 :]:
        old.unlink(missing_ok=True)
    # Left by a process that was stopped in mid-backup.
    for folder in path.parent.glob(f"{_UNFINISHED}*"):
        if folder.stat().st_mtime < time.time() - _DAY_SECONDS:
            shutil.rmtree(folder)
    return path


def restore(path: Path) -> Path | None:
    """Replaces all data with a backup's, upgraded to this release. Gives the file that keeps what was there."""
    live = connections["default"]
    with TemporaryDirectory(dir=settings.OFFICEPORTAL_HOME) as folder:
        draft = Path(shutil.copyfile(path, Path(folder, "backup")))
        with _opened(draft) as copy:
            _require_backup(copy, path)
            apps = schema.migrate_to(copy)
            kept = _keep_replaced_data(live)
            if live.vendor == "sqlite":
                _copy_sqlite(draft, live.settings_dict["NAME"])
            else:
                schema.migrate_to(live)
                replace_rows(apps, copy, live)
    call_command("migrate", verbosity=0)
    return kept


def _is_sound(connection: BaseDatabaseWrapper) -> bool:
    try:
        with connection.cursor() as cursor:
            return bool(cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)])
    except DatabaseError:
        return False


def _require_backup(copy: BaseDatabaseWrapper, path: Path) -> None:
    if not _is_sound(copy) or ("company", "0001_initial") not in schema.applied_migrations(copy):
        raise PortalError(_("%(file)s is damaged or is not a backup of the portal. Nothing changed.") % {"file": path})
    if schema.is_from_later_release(copy):
        raise PortalError(_("%(file)s comes from a later release. Upgrade the portal first.") % {"file": path})


def _keep_replaced_data(live: BaseDatabaseWrapper) -> Path | None:
    if live.vendor == "sqlite" and not _is_sound(live):
        # A damaged database cannot be copied or written over, so it is moved aside whole.
        live.close()
        database, kept = Path(live.settings_dict["NAME"]), _kept_path("damaged")
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                shutil.move(f"{database}{suffix}", f"{kept}{suffix}")
        return kept
    return keep_copy("before-restore") if schema.applied_migrations(live) else None
