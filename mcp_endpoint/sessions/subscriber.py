"""What one client wants to hear of, and how each such thing stood when it was last told."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Self

from mcp.shared.subscriptions import ResourceUpdated, ServerEvent, ToolsListChanged

from mcp_endpoint.calls.dispatch import tools_of
from mcp_endpoint.calls.log import with_safe_errors
from meetingrooms.availability.agenda import versions
from officeportal.accounts.credentials import Credential
from officeportal.core.threads import run_check

VersionReader = Callable[[int, date | None], Hashable]


def schedule_version(room_id: int, day: date | None) -> Hashable:
    return versions([room_id], day).get(room_id)


@dataclass(eq=False)
class Subscription:
    room_id: int
    day: date | None
    # That of the whole room is read each second, and that of the day only when the room's has changed.
    room_version: Hashable = None
    version: Hashable = None

    @classmethod
    def from_now(cls, room_id: int, day: date | None) -> Self:
        subscription = cls(room_id, day)
        subscription.catch_up(schedule_version(room_id, None), schedule_version)
        return subscription

    def catch_up(self, room_version: Hashable, read_version: VersionReader) -> bool:
        """Says whether the resource has changed."""
        earlier = self.version
        self.version = read_version(self.room_id, self.day) if self.day else room_version
        self.room_version = room_version
        return self.version != earlier


def _tool_names(credential: Credential) -> list[str]:
    return [tool.name for tool in tools_of(credential)]


@dataclass(eq=False)
class Subscriber:
    tell: Callable[[ServerEvent], Awaitable[None]]
    tools: list[str] = field(default_factory=list)
    # By URI, spelt as the client spelt it.
    subscriptions: dict[str, Subscription] = field(default_factory=dict)

    async def start(self, credential: Credential) -> None:
        self.tools = await run_check(with_safe_errors, partial(_tool_names, credential))

    def behind(self, rooms: Mapping[int, Hashable]) -> dict[str, Subscription]:
        """A subscription whose room is not in `rooms` waits for a later round."""
        return {
            uri: each
            for uri, each in self.subscriptions.items()
            if rooms.get(each.room_id, each.room_version) != each.room_version
        }

    async def tell_changes(
        self, credential: Credential, rooms: Mapping[int, Hashable], read_version: VersionReader
    ) -> None:
        """An event holds a URI and nothing of a booking, so the client learns only what it may then read."""
        if (tools := await run_check(_tool_names, credential)) != self.tools:
            self.tools = tools
            await self.tell(ToolsListChanged())
        for uri, subscription in self.behind(rooms).items():
            has_changed = await run_check(subscription.catch_up, rooms[subscription.room_id], read_version)
            if has_changed and uri in self.subscriptions:
                await self.tell(ResourceUpdated(uri))
