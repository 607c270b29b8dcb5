import asyncio
from collections.abc import AsyncGenerator, AsyncIterator

from assistant.agent.events import Event

_INTERVAL = 0.05


async def in_batches(events: AsyncIterator[Event]) -> AsyncGenerator[list[Event], None]:
    """The first event at once, then what gathers in each interval, so that a fast model is not drawn word by word."""
    gathered: list[Event] = []
    arrived = asyncio.Event()

    async def gather() -> None:
        async for event in events:
            gathered.append(event)
            arrived.set()

    gathering = asyncio.create_task(gather())
    gathering.add_done_callback(lambda _: arrived.set())
    try:
        while gathered or not gathering.done():
            await arrived.wait()
            arrived.clear()
            batch, gathered = gathered, []
            yield batch
            await asyncio.wait([gathering], timeout=_INTERVAL)
        gathering.result()
    finally:
        gathering.cancel()
