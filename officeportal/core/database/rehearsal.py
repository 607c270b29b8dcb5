"""Writes that are made only to see what they would do."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction

# Nothing that it writes will last, so it needs none of the locks that keep writers apart.
is_rehearsal: ContextVar[bool] = ContextVar("is_rehearsal", default=False)


@contextmanager
def rolled_back() -> Iterator[None]:
    """A transaction that is undone, with its jobs and `on_commit` hooks. It takes the locks that a real one would."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def rehearsal() -> Iterator[None]:
    """Undone too, and holds nobody up. On SQLite it runs on a copy, unless the caller has the write lock already."""
    needs_copy = connection.vendor == "sqlite" and not connection.in_atomic_block
    outer = is_rehearsal.set(True)
    try:
        with _private_copy() if needs_copy else nullcontext(), rolled_back():
            yield
    finally:
        is_rehearsal.reset(outer)


@contextmanager
def _private_copy() -> Iterator[None]:
    shared = connections[DEFAULT_DB_ALIAS]
    private = shared.copy()
    # With no path, SQLite makes a temporary file that has no name and does not outlive the process.
    private.settings_dict |= {"NAME": "file:", "OPTIONS": {}}
    try:
        shared.ensure_connection()
        private.ensure_connection()
        with private.wrap_database_errors:
            shared.connection.backup(private.connection)
        connections[DEFAULT_DB_ALIAS] = private
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = shared
        private.close()
