"""Brings the database to this release when the portal starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import call_command
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.ops.backups import schema
from officeportal.ops.backups.files import keep_copy


@contextmanager
def _one_process_at_a_time(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """Processes that start together on PostgreSQL would otherwise each create the same tables."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('officeportal-upgrade'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock_all()")


def upgrade_database() -> Path | None:
    """Gives the backup that was taken first, if SQLite held the data of an earlier release."""
    connection = connections["default"]
    with _one_process_at_a_time(connection):
        if schema.is_from_later_release(connection):
            raise PortalError(_("The database comes from a later release. Upgrade the portal, or restore a backup."))
        backup = (
            keep_copy("before-upgrade") if connection.vendor == "sqlite" and schema.needs_upgrade(connection) else None
        )
        before = schema.applied_migrations(connection) if backup else []
        try:
            call_command("migrate", verbosity=0)
        except Exception:
            # Each migration is a transaction. A server that is restarted for ever would fill the disk with copies.
            if backup and schema.applied_migrations(connection) == before:
                backup.unlink()
            raise
    return backup
