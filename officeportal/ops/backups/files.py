"""Backups. One is a SQLite file whatever the database, so it also moves a company between the two engines."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, InterfaceError, OperationalError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.core.outages import storage
from officeportal.core.text import one_line
from officeportal.ops.backups import schema
from officeportal.ops.backups.rows import replace_rows

_UNFINISHED = "unfinished-backup-"
_DAY_SECONDS = 24 * 3600
_FAULTS = (OSError, sqlite3.Error, DatabaseError, InterfaceError)


class BackupError(PortalError):
    """A backup or a restore failed, and has cleared up after itself."""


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


def _cause(error: Exception, folder: Path, *copied: Path) -> str:
    if storage.is_disk_full(error, folder, sum(path.stat().st_size for path in copied if path.is_file())):
        return _("the disk is full")
    return one_line(getattr(error, "strerror", None) or str(error)).rstrip(".")


def _live_file() -> Path:
    return Path(connections["default"].settings_dict["NAME"])


def back_up(path: Path) -> None:
    """Writes the database as it was at one moment. An older file at `path` stays until the new one is whole."""
    try:
        _write_backup(path)
    except _FAULTS as error:
        facts = {"file": path, "cause": _cause(error, path.parent, _live_file())}
        raise BackupError(_("The backup could not be written to %(file)s: %(cause)s") % facts) from error


def _write_backup(path: Path) -> None:
    live = connections["default"]
    if not schema.applied_migrations(live):
        raise PortalError(_("The database is empty. Check OFFICEPORTAL_HOME and DATABASE_URL."))
    if path.resolve() == _live_file().resolve():
        raise PortalError(_("That file is the database itself. Name another."))
    with TemporaryDirectory(prefix=_UNFINISHED, dir=path.parent) as folder:
        draft = Path(folder, "backup")
        draft.touch(0o600)
        if live.vendor == "sqlite":
            _copy_sqlite(_live_file(), draft)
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
    # Left by a process that was killed in mid-copy. They go first, since they may be what fills the disk.
    for pattern in (f"{_UNFINISHED}*", f"backups/{_UNFINISHED}*"):
        for folder in settings.OFFICEPORTAL_HOME.glob(pattern):
            if folder.stat().st_mtime < time.time() - _DAY_SECONDS:
                shutil.rmtree(folder)
    path = keep_copy("nightly")
    earlier = sorted(set(path.parent.glob("*-nightly.sqlite3")) - {path}, reverse=True)
    for old in earlier[most - 1 :]:
        old.unlink(missing_ok=True)
    return path


def restore(path: Path) -> Path | None:
    """Replaces all data with a backup's, upgraded to this release. Gives the file that keeps what was there."""
    replacement = _Replacement()
    try:
        with TemporaryDirectory(prefix=_UNFINISHED, dir=settings.OFFICEPORTAL_HOME) as folder:
            draft = Path(shutil.copyfile(path, Path(folder, "backup")))
            with _opened(draft) as copy:
                _require_backup(copy, path)
                replacement.make(schema.migrate_to(copy), copy)
        call_command("migrate", verbosity=0)
    except _FAULTS as error:
        facts = {"file": path, "cause": _cause(error, settings.OFFICEPORTAL_HOME, path, _live_file())}
        if not replacement.may_have_changed:
            message = _("%(file)s could not be restored: %(cause)s. Nothing changed.")
        elif replacement.kept:
            message = _("%(file)s could not be restored in full: %(cause)s. The earlier data is kept in %(kept)s.")
        else:
            message = _("%(file)s could not be restored: %(cause)s")
        raise BackupError(message % (facts | {"kept": replacement.kept})) from error
    return replacement.kept


class _Replacement:
    """Writes over the live database. The copy of what was there goes only if that is known to be unchanged."""

    def __init__(self) -> None:
        self._live = connections["default"]
        self.kept: Path | None = None
        self.may_have_changed = False

    def make(self, apps: Apps, copy: BaseDatabaseWrapper) -> None:
        if self._live.vendor == "sqlite" and not _is_sound(self._live):
            self._replace_damaged(copy)
            return
        if schema.applied_migrations(self._live):
            _write_backup(kept := _kept_path("before-restore"))
            self.kept = kept
        try:
            self._replace(apps, copy)
        except Exception:
            if self.kept and not self.may_have_changed:
                self.kept.unlink()
            raise
        self.may_have_changed = True

    def _replace(self, apps: Apps, copy: BaseDatabaseWrapper) -> None:
        """The rows are written in one transaction, on either engine."""
        if self._live.vendor == "sqlite":
            _copy_sqlite(copy.settings_dict["NAME"], _live_file())
            return
        self.may_have_changed = schema.needs_upgrade(self._live)
        schema.migrate_to(self._live)
        try:
            replace_rows(apps, copy, self._live)
        except (OperationalError, InterfaceError) as error:
            # A connection that was lost may have committed first.
            self.may_have_changed |= not storage.is_disk_full(error)
            raise

    def _replace_damaged(self, copy: BaseDatabaseWrapper) -> None:
        """A damaged database cannot be copied or written over, so it is moved aside whole."""
        self._live.close()
        _move_sqlite(_live_file(), kept := _kept_path("damaged"))
        self.kept, self.may_have_changed = kept, True
        try:
            _copy_sqlite(copy.settings_dict["NAME"], _live_file())
        except _FAULTS:
            # Or the next start would take what is left for a new company.
            _move_sqlite(self.kept, _live_file())
            self.may_have_changed = False
            raise


def _move_sqlite(source: Path, target: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        moved = Path(f"{target}{suffix}")
        try:
            shutil.move(f"{source}{suffix}", moved)
        except FileNotFoundError:
            moved.unlink(missing_ok=True)
        except OSError:
            # Between two disks, a move is a copy.
            moved.unlink(missing_ok=True)
            raise


def _is_sound(connection: BaseDatabaseWrapper) -> bool:
    try:
        with connection.cursor() as cursor:
            return bool(cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)])
    except DatabaseError as error:
        if storage.is_disk_full(error):
            raise
        return False


def _require_backup(copy: BaseDatabaseWrapper, path: Path) -> None:
    if not _is_sound(copy) or ("company", "0001_initial") not in schema.applied_migrations(copy):
        raise PortalError(_("%(file)s is damaged or is not a backup of the portal. Nothing changed.") % {"file": path})
    if schema.is_from_later_release(copy):
        raise PortalError(_("%(file)s comes from a later release. Upgrade the portal first.") % {"file": path})
