"""The one event loop on which this process runs turns and keeps its connections.

It has a thread of its own, so a turn outlives the request, socket or loop that started it.
"""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextvars import Context
from functools import cache
from typing import Any, TypeVar

Value = TypeVar("Value")
_starting = threading.Lock()
# A loop holds its tasks only weakly.
_tasks: set[asyncio.Task[Any]] = set()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="assistant", daemon=True).start()
    return loop


def submit(work: Coroutine[Any, Any, Value]) -> Future[Value]:
    with _starting:
        loop = _loop()
    # In the caller's context, the work would share that request's database thread and connection.
    return Context().run(asyncio.run_coroutine_threadsafe, work, loop)


async def call(work: Coroutine[Any, Any, Value]) -> Value:
    return await asyncio.wrap_future(submit(work))


def spawn(work: Coroutine[Any, Any, Value], context: Context | None = None) -> asyncio.Task[Value]:
    """From this loop: a task that goes on if its parent is cancelled, and by default inherits nothing."""
    task = asyncio.create_task(work, context=context or Context())
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task
