"""The events of a turn that runs in this process, kept so that a follower can start from the first."""

import asyncio

from assistant.events import Event


class Feed:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self._grown = asyncio.Event()

    def append(self, event: Event) -> None:
        self.events.append(event)
        self._grown.set()

    async def after(self, position: int) -> list[Event]:
        """Waits until there is at least one."""
        while len(self.events) <= position:
            self._grown.clear()
            await self._grown.wait()
        return self.events[position:]
