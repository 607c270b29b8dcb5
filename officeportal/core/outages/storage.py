"""Tells a full disk from a database that does not answer, and words each for the person who meets it."""

import errno
import logging
import shutil
import sqlite3
import tempfile
import time
from pathlib import Path

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)

# No space, over a quota, or over the limit on a file's size.
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_POSTGRESQL_DISK_FULL = "53100"
# SQLite says no more than this when it is over a quota, or cannot make or grow its shared-memory file.
_SQLITE_UNCLEAR = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_LEAST_ROOM = 1024 * 1024
_REMEMBERED_SECONDS = 60
_postgresql_full_until = 0.0


def _database_folder() -> Path:
    database = settings.DATABASES["default"]
    return Path(str(database["NAME"])).parent if "sqlite" in str(database["ENGINE"]) else settings.OFFICEPORTAL_HOME


def _has_room(folder: Path, size: int = 0) -> bool:
    """Tries a write too, since the free space leaves out quotas and limits."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.seek(size)
            probe.write(bytes(_LEAST_ROOM))
        return shutil.disk_usage(folder).free > size
    except OSError as error:
        return error.errno not in NO_ROOM


def is_disk_full(error: BaseException | None, folder: Path | None = None, size: int = 0) -> bool:
    """For work that wrote `size` bytes to `folder`, by default a few to the database."""
    global _postgresql_full_until
    # The first error is often hidden behind that of the rollback.
    while error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL or (isinstance(error, OSError) and error.errno in NO_ROOM):
            return True
        if code in _SQLITE_UNCLEAR and not _has_room(folder or _database_folder(), size):
            return True
        if getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL:
            _postgresql_full_until = time.monotonic() + _REMEMBERED_SECONDS
            return True
        error = error.__cause__ or error.__context__
    return False


def is_out_of_room() -> bool:
    """PostgreSQL's disk cannot be looked at from here, so that goes by the last write that it refused."""
    return time.monotonic() < _postgresql_full_until or not _has_room(_database_folder())


def disk_full_message() -> str:
    return _("The server's disk is full, so nothing can be saved. An administrator has to free some space.")


def report_full_disk(error: BaseException | None) -> str | None:
    """If that is the error's cause, logs it and gives what to tell the person."""
    if not is_disk_full(error):
        return None
    logger.error("The disk is full: %s", type(error).__name__)
    return disk_full_message()


def report_outage(error: BaseException | None) -> str | None:
    """The same, for a database that does not answer too."""
    if message := report_full_disk(error):
        return message
    return report_no_answer(error) if isinstance(error, OperationalError | InterfaceError) else None


def report_no_answer(error: BaseException) -> str:
    logger.warning("The database does not answer: %r", error)
    return _("The database is not answering. Try again in a moment.")
