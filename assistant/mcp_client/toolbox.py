"""The tools of all servers, under the names that a model is offered, for one turn."""

import asyncio
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _
from mcp import types
from opentelemetry import propagate

from assistant import telemetry
from assistant.agent.messages import RequestedCall, ResultStatus, Step
from assistant.backends.base import ToolSpec
from assistant.mcp_client import config, discovery, pool, results
from assistant.mcp_client.active_call import ActiveCall, Host
from assistant.mcp_client.config import Server
from assistant.mcp_client.faults import Fault
from assistant.mcp_client.previews import AFTER, PREVIEW, SUMMARY, ResultMeta, ToolMeta
from assistant.mcp_client.session import ListedTool

READ_ATTEMPTS = 3
NAME_LENGTH = 64


@dataclass(frozen=True)
class ServerTool:
    server: Server
    # With the server's own name for it.
    spec: ToolSpec

    @property
    def target(self) -> tuple[str, str]:
        return self.server.name, self.spec.name

    @property
    def meta(self) -> ToolMeta:
        """Only the portal is believed: another server's preview might be the real thing."""
        return self.spec.meta if self.server.is_portal and isinstance(self.spec, ListedTool) else ToolMeta()

    @property
    def returns_direct(self) -> bool:
        return config.selects(self.server.return_direct, self.spec.name)

    def offered_as(self, name: str) -> ToolSpec:
        """A Chinese name cannot be offered, so it opens the description."""
        spec = replace(self.spec, name=name)
        if self.meta.from_device:
            properties = self.left_to_model(spec.input_schema["properties"])
            spec = replace(spec, input_schema=spec.input_schema | {"properties": properties})
        if self.spec.name.isascii():
            return spec
        return replace(spec, description=f"{self.spec.name}: {spec.description or spec.title}")

    def left_to_model(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in arguments.items() if name not in self.meta.from_device}

    def step(self, call: RequestedCall, status: ResultStatus, text: str, data: Any = None) -> Step:
        about = {"title": self.spec.title, "writes": not self.spec.read_only, "from_portal": self.server.is_portal}
        return Step(call=call, status=status, text=text, data=data, **about)


class CallOutcome(NamedTuple):
    step: Step
    meta: ResultMeta = ResultMeta()
    # Set when the server itself failed, as against its tool.
    fault: Fault | None = None


def _allowed(name: str) -> str:
    allowed = re.sub("[^a-zA-Z0-9_-]", "_", name)
    return f"tool_{allowed}" if re.match("[0-9-]", allowed) else allowed


def by_offered_name(listings: Sequence[tuple[Server, list[ToolSpec]]]) -> dict[str, ServerTool]:
    """The first to have a name keeps it. Another gets its server's as a prefix."""
    named: dict[str, ServerTool] = {}
    for server, specs in listings:
        for spec in specs:
            own, prefixed = _allowed(spec.name), _allowed(f"{server.name}_{spec.name}")
            digest = hashlib.sha256(f"{server.name}/{spec.name}".encode()).hexdigest()[:8]
            readable = [own, prefixed]
            if not spec.name.isascii():
                # 查天气 and 查机票 would both be ___, and which of them kept that would hang on their order.
                own = _allowed("_".join(re.findall("[a-zA-Z0-9]+", f"{server.name} {spec.name}")) or "tool")
                readable = []
            free = (name for name in readable if 0 < len(name) <= NAME_LENGTH and name not in named)
            named[next(free, f"{own[: NAME_LENGTH - 9]}_{digest}")] = ServerTool(server, spec)
    return named


class Toolbox:
    def __init__(self, host: Host, conversation_id: UUID) -> None:
        self._host = host
        self._conversation_id = conversation_id
        self.tools: Mapping[str, ServerTool] = {}

    def _meta(self) -> dict[str, str]:
        meta = {
            "officeportal/conversationId": str(self._conversation_id),
            "officeportal/language": self._host.caller.language,
        }
        propagate.inject(meta)
        return meta

    async def load(self) -> list[str]:
        """Returns what to tell the person about servers that are unavailable."""
        servers, caller = config.servers(), self._host.caller
        found = await asyncio.gather(*(discovery.discover(server, caller, self._meta()) for server in servers))
        outcomes = list(zip(servers, found, strict=True))
        named = by_offered_name([(server, specs) for server, specs in outcomes if not isinstance(specs, Fault)])
        self.tools = {name: tool for name, tool in named.items() if tool.spec.read_only or not caller.read_only}
        return [
            _("The tools of “%(server)s” are unavailable: %(cause)s.") % {"server": server.name, "cause": fault}
            for server, fault in outcomes
            if isinstance(fault, Fault)
        ]

    @property
    def offered(self) -> list[ToolSpec]:
        return [tool.offered_as(name) for name, tool in self.tools.items()]

    def find(self, call: RequestedCall) -> ServerTool | None:
        if call.target:
            return next((tool for tool in self.tools.values() if tool.target == call.target), None)
        return self.tools.get(call.name)

    async def call(self, tool: ServerTool, call: RequestedCall) -> tuple[Step, Fault | None]:
        """The fault is set when the server itself failed, as against its tool."""
        outcome = await self._send(tool, call, {SUMMARY: True} if tool.meta.has_preview else {})
        return outcome.step, outcome.fault

    async def preview(
        self, tool: ServerTool, call: RequestedCall, after: Sequence[tuple[ServerTool, RequestedCall]] = ()
    ) -> CallOutcome:
        """What the call would come to once those in `after` have run."""
        earlier = [{"name": other.spec.name, "arguments": other.left_to_model(each.arguments)} for other, each in after]
        outcome = await self._send(tool, call, {PREVIEW: True, AFTER: earlier})
        if outcome.step.is_error or outcome.meta.is_preview:
            return outcome
        # A portal elsewhere has gone back to a version without previews since it listed its tools.
        return CallOutcome(tool.step(call, "unknown", unknown_outcome()))

    async def _send(self, tool: ServerTool, call: RequestedCall, asked: dict[str, Any]) -> CallOutcome:
        is_preview = PREVIEW in asked
        is_harmless = tool.spec.read_only or is_preview
        with telemetry.measured("preview" if is_preview else "tool", "/".join(tool.target)) as measurement:
            result = await self._attempts(tool, call, asked)
            if isinstance(result, Fault):
                step = _failed(tool, call, result, is_harmless=is_harmless)
                outcome = CallOutcome(step, fault=None if result.is_refusal else result)
            else:
                outcome = _answered(tool, call, result)
            measurement.outcome = outcome.step.status
        return outcome

    async def _attempts(
        self, tool: ServerTool, call: RequestedCall, asked: dict[str, Any]
    ) -> types.CallToolResult | Fault:
        """A read is tried again. A write is not, since it may have happened, nor a preview, which takes its locks."""
        for attempt in range(READ_ATTEMPTS):
            await asyncio.sleep(0.2 * attempt)
            session = pool.session_for(tool.server, self._host.caller)
            active_call = ActiveCall(tool.server, self._host, call.id)
            meta = self._meta() | asked
            if tool.server.acts_as_person and self._host.caller.arrived_at:
                meta["officeportal/arrivedAt"] = self._host.caller.arrived_at.isoformat()
            try:
                return await session.call_tool(active_call, tool.spec.name, tool.left_to_model(call.arguments), meta)
            except Exception as error:
                fault = Fault(error, session)
            if fault.is_refusal or (fault.timed_out and attempt) or not (tool.spec.read_only or fault.session_lost):
                break
        return fault


def _answered(tool: ServerTool, call: RequestedCall, result: types.CallToolResult) -> CallOutcome:
    meta = ResultMeta.read(result.meta if tool.meta.has_preview else None)
    if not result.is_error:
        call = call.model_copy(update={"summary": meta.summary, "choices": meta.choices})
    return CallOutcome(tool.step(call, "error" if result.is_error else "ok", *results.text_and_data(result)), meta)


def _failed(tool: ServerTool, call: RequestedCall, fault: Fault, *, is_harmless: bool) -> Step:
    if fault.is_refusal:
        return tool.step(call, "error", str(fault))
    text = _("The call to “%(server)s” failed: %(cause)s.") % {"server": tool.server.name, "cause": fault}
    if is_harmless or fault.never_sent:
        return tool.step(call, "error", text)
    return tool.step(call, "unknown", f"{text} {unknown_outcome()}")


def unknown_outcome() -> str:
    return _("It is not known whether the change was made. Check before trying again.")
