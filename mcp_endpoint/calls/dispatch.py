"""`tools/list` and `tools/call`."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from typing import Any
from weakref import WeakValueDictionary

import pydantic_core
from django.utils import timezone
from django.utils.translation import gettext as _
from mcp import types

from mcp_endpoint.calls import alternatives, device, previewing
from mcp_endpoint.calls.context import current_origin
from mcp_endpoint.calls.log import Context, Failure, logged_call, protocol_error, with_safe_errors
from mcp_endpoint.registry import AnyTool, all_tools
from mcp_endpoint.switches import switched_off
from officeportal.accounts.credentials import Credential, recheck
from officeportal.core.context import arrived_at, caller_address, progress_listener
from officeportal.core.errors import PortalError
from officeportal.core.threads import run_check, run_read, run_urgent, run_write

_READS_AT_ONCE = 2
_reading: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, int], asyncio.Semaphore] = WeakValueDictionary()


def describe(tool: AnyTool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=str(tool.title),
        description=tool.description,
        input_schema=tool.input_schema,
        output_schema=tool.output_schema,
        annotations=types.ToolAnnotations(
            title=str(tool.title),
            read_only_hint=not tool.writes,
            destructive_hint=tool.destructive,
            idempotent_hint=tool.idempotent,
            open_world_hint=False,
        ),
        _meta=previewing.tool_meta(tool),
    )


async def list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    try:
        tools = await run_check(with_safe_errors, partial(tools_of, current_origin.get().credential))
    except PortalError as failure:
        raise protocol_error(failure) from None
    return types.ListToolsResult(tools=[describe(tool) for tool in tools])


def tools_of(credential: Credential) -> list[AnyTool]:
    off = switched_off()
    has_role = cache(lambda role: role is None or role(credential.user))
    usable = (tool for tool in all_tools().values() if not (tool.name in off or (tool.writes and credential.read_only)))
    return [tool for tool in usable if has_role(tool.listed_to)]


async def call_tool(
    context: Context, params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    try:
        return await _call_or_offer(context, params)
    except PortalError as refusal:
        if params.name not in all_tools():
            raise protocol_error(refusal) from None
        # Not in structured content, which some clients check against the output schema even in an error.
        kind = "failed" if isinstance(refusal, Failure) else refusal.kind
        meta = {"officeportal/refusal": {"kind": kind, **refusal.details}}
        if previewing.is_asked(context.meta):
            meta |= alternatives.retry_meta(refusal, params.arguments) | device.preview_meta(context, refusal)
        return types.CallToolResult(content=[types.TextContent(text=refusal.message)], is_error=True, _meta=meta)


async def _call_or_offer(
    context: Context, params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    from_device = device.answer_in(params)
    settled = {} if from_device else alternatives.picked_earlier(params)
    while True:
        arguments = (params.arguments or {}) | from_device | settled
        try:
            output = await _run_tool(context, params.name, arguments, is_answer=bool(from_device))
        except PortalError as refusal:
            if previewing.is_asked(context.meta):
                raise
            if device.can_ask(context, refusal):
                return device.question(refusal)
            if (offer := alternatives.offer_in(context, refusal, arguments, settled)) is None:
                raise
        else:
            text = types.TextContent(text=pydantic_core.to_json(output.content).decode())
            return types.CallToolResult(content=[text], structured_content=output.content, _meta=output.meta)
        if alternatives.is_stateless(context):
            return offer.as_result()
        settled = await alternatives.ask_now(context, offer)
        await _recheck_caller()


async def _recheck_caller() -> None:
    """An answer may take minutes, in which a token is revoked or a role taken away."""
    origin = current_origin.get()
    if (credential := await run_check(with_safe_errors, partial(recheck, origin.credential))) is None:
        raise PortalError(_("The token is wrong, has expired or was revoked."), "forbidden")
    current_origin.set(replace(origin, credential=credential))


async def _run_tool(
    context: Context, name: str, arguments: dict[str, Any], *, is_answer: bool = False
) -> previewing.ToolOutput:
    tool, origin = all_tools().get(name), current_origin.get()
    reports: list[Future[None]] = []
    # A position counts when it is given. Or someone could speak on their way, and answer once they are there.
    arrived_at.set(_arrival(context, believing=not is_answer))
    caller_address.set(origin.address)
    progress_listener.set(_progress_sender(context, reports))
    work = partial(previewing.run_as_asked, usable_tool, name, origin.credential.user, arguments, context.meta or {})
    logged = partial(logged_call, context, name, arguments, work, is_preview=previewing.is_asked(context.meta))
    try:
        if tool and tool.writes:
            is_urgent = tool.urgent and not previewing.has_earlier_calls(context.meta)
            return await (run_urgent if is_urgent else run_write)(logged)
        async with _share_of_readers():
            return await run_read(logged)
    finally:
        # Progress that arrived after the result would be dropped.
        for report in reports:
            await asyncio.wrap_future(report)


def _arrival(context: Context, *, believing: bool) -> datetime:
    """The portal's own assistant passes on when the person spoke or confirmed. Nobody else may name a time."""
    told = (context.meta or {}).get("officeportal/arrivedAt")
    if told and believing and current_origin.get().credential.kind == "assistant":
        return datetime.fromisoformat(str(told))
    return arrived_at.get() or timezone.now()


def _share_of_readers() -> asyncio.Semaphore:
    """So that one person's many slow reads leave threads for everyone else's."""
    key = asyncio.get_running_loop(), current_origin.get().credential.user.pk
    return _reading.setdefault(key, asyncio.Semaphore(_READS_AT_ONCE))


def usable_tool(name: str) -> AnyTool:
    if (tool := all_tools().get(name)) is None:
        raise PortalError(_("Unknown tool: %(name)s. Use tools/list to see the tools.") % {"name": name[:100]})
    if tool.writes and current_origin.get().credential.read_only:
        raise PortalError(
            _("This token is read-only, and %(name)s changes data. Use one that may write.") % {"name": name},
            "forbidden",
        )
    if name in switched_off():
        raise PortalError(_("An administrator has switched %(name)s off.") % {"name": name}, "forbidden")
    return tool


def _progress_sender(context: Context, reports: list[Future[None]]) -> Callable[[int, int], None] | None:
    if (context.meta or {}).get("progress_token") is None:
        return None
    loop, last = asyncio.get_running_loop(), -1

    def send(done: int, total: int) -> None:
        nonlocal last
        # The protocol wants progress to rise, and a hundred steps are plenty.
        if (percent := 100 * done // max(total, 1)) > last:
            last = percent
            reports.append(asyncio.run_coroutine_threadsafe(context.session.report_progress(done, total), loop))

    return send
