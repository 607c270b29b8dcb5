"""Writes each MCP call to the call log, with a log line and metrics.

A thread of its own stores the entries in batches, so no call waits for the log or fails by it.
"""

import atexit
import json
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.utils import timezone
from django.utils.translation import gettext as _
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from opentelemetry import metrics, trace

from mcp_endpoint.calls.context import current_origin
from mcp_endpoint.models import ToolCall
from mcp_endpoint.registry import all_tools
from officeportal.core.errors import PortalError
from officeportal.core.outages import storage
from officeportal.core.threads import release_connection

logger = logging.getLogger(__name__)

Value = TypeVar("Value")
Context = ServerRequestContext[Any, Any]

_WITHHELD = "***"
_duration = metrics.get_meter(__name__).create_histogram(
    "officeportal.tool.duration", unit="s", description="Time taken by tool calls, by tool and outcome"
)


class Failure(PortalError):
    """The portal's fault, not the caller's."""


def with_safe_errors(work: Callable[[], Value]) -> Value:
    """Does the work, and turns any error into a PortalError that gives nothing away."""
    try:
        return work()
    except PortalError:
        raise
    except Exception as error:
        if cause := storage.report_outage(error):
            raise Failure(cause) from error
        logger.exception("A call failed")
        raise Failure(
            _("Something went wrong in the portal. Give your administrator the trace ID %(trace)s.")
            % {"trace": _trace_id()}
        ) from error


def protocol_error(refusal: PortalError, **data: str) -> MCPError:
    """For the requests that, unlike a tool call, have no way to refuse in their result."""
    code = types.INTERNAL_ERROR if isinstance(refusal, Failure) else types.INVALID_PARAMS
    return MCPError(code, refusal.message, data or None)


def logged_call(
    context: Context, name: str, arguments: Mapping[str, Any], work: Callable[[], Value], *, is_preview: bool = False
) -> Value:
    """Runs in the database thread, so that a caller who hangs up cannot leave a write without its record."""
    began, clock = timezone.now(), time.perf_counter()
    outcome, cause = ToolCall.Outcome.PREVIEWED if is_preview else ToolCall.Outcome.OK, ""
    try:
        return with_safe_errors(work)
    except PortalError as refusal:
        outcome, cause = _outcome(refusal), refusal.logged_message
        raise
    finally:
        seconds, origin = time.perf_counter() - clock, current_origin.get()
        entry = ToolCall(
            time=began,
            username=origin.credential.user.username,
            client=_storable(_client(context), 300),
            address=_storable(origin.address or "", 64),
            tool=_storable(name, 300),
            arguments=_storable(json.dumps(_loggable(context, name, arguments), ensure_ascii=False), 4000),
            is_preview=is_preview,
            outcome=outcome,
            cause=_storable(cause, 1000),
            milliseconds=round(seconds * 1000),
            trace_id=_trace_id(),
        )
        record(entry)
        # An unknown tool's name is the caller's own text, which belongs in neither a label nor a log line.
        label = name if name in all_tools() else context.method
        _duration.record(seconds, {"tool": label, "outcome": outcome.value})
        logger.info("%s by %s: %s in %d ms", label, entry.username, outcome.value, entry.milliseconds)


def _loggable(context: Context, name: str, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """Of a call to an unknown tool no value is kept, since nothing says which are private."""
    if context.method != "tools/call":
        return arguments
    tool = all_tools().get(name)
    return {key: value if tool and tool.may_log(key) else _WITHHELD for key, value in arguments.items()}


def _outcome(refusal: PortalError) -> ToolCall.Outcome:
    if isinstance(refusal, Failure):
        return ToolCall.Outcome.FAILED
    return ToolCall.Outcome.FORBIDDEN if refusal.kind == "forbidden" else ToolCall.Outcome.REFUSED


def _client(context: Context) -> str:
    """How the caller got in, which the portal knows, then what their program says it is."""
    origin, hello = current_origin.get(), context.session.client_params
    program = f"{hello.client_info.name} {hello.client_info.version}" if hello else origin.user_agent
    way_in = f"{origin.credential.kind} {origin.credential.name}".strip()
    return f"{way_in} ({program.strip()})" if program else way_in


def _storable(text: str, length: int) -> str:
    return text[:length].replace("\0", "\ufffd").encode(errors="replace").decode()


def _trace_id() -> str:
    span = trace.get_current_span().get_span_context()
    return trace.format_trace_id(span.trace_id) if span.is_valid else ""


_BATCH_SECONDS = 0.1
_RETRY_SECONDS = 5
# While the database is away entries wait here, and the oldest give way.
_waiting: deque[ToolCall] = deque(maxlen=20_000)
_arrived = threading.Event()
_storing = threading.Lock()


def record(entry: ToolCall) -> None:
    _start_writer()
    _waiting.append(entry)
    _arrived.set()


def flush() -> bool:
    """Stores what waits, and says whether that worked."""
    with _storing:
        batch = [_waiting.popleft() for _each in range(len(_waiting))]
        try:
            ToolCall.objects.bulk_create(batch, batch_size=500)
        except Exception as error:
            logger.warning("%d entries of the call log could not be stored yet: %r", len(batch), error)
            _waiting.extend(batch)
            return False
    return True


def prune(before: datetime) -> int:
    """Deletes older entries in steps, so that clock-ins are not held up meanwhile, and counts them."""
    old, total = ToolCall.objects.filter(time__lt=before), 0
    while deleted := ToolCall.objects.filter(pk__in=old.values("pk")[:10_000]).delete()[0]:
        total += deleted
    return total


def _keep_storing() -> None:
    while _arrived.wait():
        time.sleep(_BATCH_SECONDS)
        _arrived.clear()
        stored = flush()
        release_connection()
        if not stored:
            time.sleep(_RETRY_SECONDS)
            _arrived.set()


@cache
def _start_writer() -> None:
    threading.Thread(target=_keep_storing, name="call-log", daemon=True).start()
    atexit.register(flush)
