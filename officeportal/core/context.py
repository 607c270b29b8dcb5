"""What the way in knows and a service may need: the caller's address, when they came, and who hears of progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from typing import Any, Protocol, TypeVar, cast

from django.contrib.auth.decorators import login_required

View = TypeVar("View", bound=Callable[..., Any])

# The person's IP address, for every HTTP request and socket. None in a terminal, where there is no network.
caller_address: ContextVar[str | None] = ContextVar("caller_address", default=None)
# When the HTTP request came in, which is earlier than now if it had to wait.
arrived_at: ContextVar[datetime | None] = ContextVar("arrived_at", default=None)
progress_listener: ContextVar[Callable[[int, int], None] | None] = ContextVar("progress_listener", default=None)


def report_progress(done: int, total: int) -> None:
    """Tells an MCP client that asked how far long work has come. It never waits, and otherwise does nothing."""
    if listener := progress_listener.get():
        listener(done, total)


@contextmanager
def progress_step(done: int, total: int) -> Iterator[None]:
    """One of several steps, whose own progress would each start from nothing again. Only their ends are told."""
    if total == 1:
        yield
        return
    token = progress_listener.set(None)
    try:
        yield
    finally:
        progress_listener.reset(token)
    report_progress(done, total)


class _TokenView(Protocol):
    accepts_token: bool


def session_or_token(view: View) -> View:
    """Like `login_required`, for a download that a bearer token opens too. `BearerMiddleware` reads the mark."""
    guarded = login_required(view)
    cast(_TokenView, guarded).accepts_token = True
    return guarded
