"""Runs database work for async code on long-lived threads, which spares each call a new connection."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import connection

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# Two pools, so that writers queueing for a lock never hold up a read.
_readers = ThreadPoolExecutor(6, "db-read")
_writers = ThreadPoolExecutor(4, "db-write")


def release_connection() -> None:
    """Between two pieces of work. PostgreSQL's goes back to the pool, which replaces a broken one.

    SQLite's stays open, since closing the last one locks the file for a checkpoint.
    """
    if connection.vendor != "sqlite":
        connection.close()


def _work_and_release(work: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
    try:
        return work(*args, **kwargs)
    finally:
        release_connection()


async def run_read(work: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
    return await sync_to_async(_work_and_release, thread_sensitive=False, executor=_readers)(work, *args, **kwargs)


async def run_write(work: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
    return await sync_to_async(_work_and_release, thread_sensitive=False, executor=_writers)(work, *args, **kwargs)
