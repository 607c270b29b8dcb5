"""Runs database work for async code on long-lived threads, which spares each call a new connection."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import connection

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# Each kind of work has its own threads, so that none waits because another kind is slow or queues for a lock.
_readers = ThreadPoolExecutor(6, "db-read")
_writers = ThreadPoolExecutor(4, "db-write")
_checkers = ThreadPoolExecutor(2, "db-check")
_urgent_writers = ThreadPoolExecutor(2, "db-urgent")
_background_writer = ThreadPoolExecutor(1, "db-background")


def release_connection() -> None:
    """Between two pieces of work. PostgreSQL's goes back to the pool, which replaces a broken one.

    SQLite's stays open, since closing the last one locks the file for a checkpoint.
    """
    if connection.vendor != "sqlite":
        connection.close()


def _work_and_release(work: Callable[[], Value]) -> Value:
    try:
        return work()
    finally:
        release_connection()


async def run_read(work: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
    return await _run(_readers, partial(work, *args, **kwargs))


async def run_write(work: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
    return await _run(_writers, partial(work, *args, **kwargs))


async def run_check(work: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
    """For a read of a row or two that every call needs, such as whose token this is."""
    return await _run(_checkers, partial(work, *args, **kwargs))


async def run_urgent(work: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
    """For a small write that must not wait behind others, such as a clock-in."""
    return await _run(_urgent_writers, partial(work, *args, **kwargs))


async def run_background(
    work: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    """For writes that no person waits for, such as time clocks'. One at a time leaves others gaps in SQLite's lock."""
    return await _run(_background_writer, partial(work, *args, **kwargs))


async def _run(threads: ThreadPoolExecutor, work: Callable[[], Value]) -> Value:
    return await sync_to_async(_work_and_release, thread_sensitive=False, executor=threads)(work)
