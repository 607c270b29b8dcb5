"""The tools of all servers, under the names that a model is offered, for one turn."""

import asyncio
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from opentelemetry import propagate

from assistant import telemetry
from assistant.agent.messages import RequestedCall, ResultStatus, Step
from assistant.backends.base import ToolSpec
from assistant.mcp_client import config, discovery, pool, results
from assistant.mcp_client.active_call import ActiveCall, Host
from assistant.mcp_client.config import Server
from assistant.mcp_client.faults import Fault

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
    def returns_direct(self) -> bool:
        return config.selects(self.server.return_direct, self.spec.name)

    def offered_as(self, name: str) -> ToolSpec:
        """A Chinese name cannot be offered, so it opens the description."""
        spec = replace(self.spec, name=name)
        if self.spec.name.isascii():
            return spec
        return replace(spec, description=f"{self.spec.name}: {spec.description or spec.title}")

    def step(self, call: RequestedCall, status: ResultStatus, text: str, data: Any = None) -> Step:
        about = {"title": self.spec.title, "writes": not self.spec.read_only, "from_portal": self.server.is_portal}
        return Step(call=call, status=status, text=text, data=data, **about)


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
        with telemetry.measured("tool", "/".join(tool.target)) as measurement:
            outcome = await self._attempts(tool, call)
            step = outcome if isinstance(outcome, Step) else _failed(tool, call, outcome)
            measurement.outcome = step.status
        return step, outcome if isinstance(outcome, Fault) and not outcome.is_refusal else None

    async def _attempts(self, tool: ServerTool, call: RequestedCall) -> Step | Fault:
        """A read is tried again. A write is not, since it may have happened."""
        for attempt in range(READ_ATTEMPTS):
            await asyncio.sleep(0.2 * attempt)
            session = pool.session_for(tool.server, self._host.caller)
            active_call = ActiveCall(tool.server, self._host, call.id)
            meta = self._meta()
            if tool.server.acts_as_person and self._host.caller.arrived_at:
                meta["officeportal/arrivedAt"] = self._host.caller.arrived_at.isoformat()
            try:
                result = await session.call_tool(active_call, tool.spec.name, call.arguments, meta)
            except Exception as error:
                fault = Fault(error, session)
            else:
                return tool.step(call, "error" if result.is_error else "ok", *results.text_and_data(result))
            if fault.is_refusal or (fault.timed_out and attempt) or not (tool.spec.read_only or fault.session_lost):
                break
        return fault


def _failed(tool: ServerTool, call: RequestedCall, fault: Fault) -> Step:
    if fault.is_refusal:
        return tool.step(call, "error", str(fault))
    text = _("The call to “%(server)s” failed: %(cause)s.") % {"server": tool.server.name, "cause": fault}
    if tool.spec.read_only or fault.never_sent:
        return tool.step(call, "error", text)
    return tool.step(call, "unknown", f"{text} {unknown_outcome()}")


def unknown_outcome() -> str:
    return _("It is not known whether the change was made. Check before trying again.")
