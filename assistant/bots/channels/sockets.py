"""The long connection to a vendor."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, ConnectionClosedError, InvalidStatus, WebSocketException

from assistant.bots.channels.base import ChannelFault

logger = logging.getLogger(__name__)

PING_SECONDS = 30.0
# No vendor's message is a fifth of this. A longer frame is skipped, and one 16 times as long ends the connection.
LONGEST_FRAME = 2**20

# websockets logs tickets and frames. This logger is outside the tree, so no setting can switch it on.
_SILENT = logging.Logger("silent", logging.CRITICAL + 1)


@asynccontextmanager
async def open_socket(url: str, *, keepalive: bool = True) -> AsyncIterator[ClientConnection]:
    """With `keepalive`, a WebSocket ping that gets no answer ends the connection."""
    try:
        socket = await connect(
            url,
            logger=_SILENT,
            max_size=16 * LONGEST_FRAME,
            ping_interval=PING_SECONDS if keepalive else None,
            ping_timeout=PING_SECONDS,
            close_timeout=2,
        )
    except InvalidStatus as error:
        status = error.response.status_code
        raise ChannelFault("throttled" if status == 429 else "unreachable", f"HTTP {status}") from None
    except (OSError, WebSocketException, ValueError, ImportError) as error:
        # Its text may quote the address, ticket and all. The ImportError is for a SOCKS proxy.
        raise ChannelFault("unreachable", type(error).__name__) from None
    try:
        yield socket
    finally:
        await socket.close()


async def write_frame(socket: ClientConnection, frame: str | bytes) -> None:
    """If the connection has ended, `read_frames` says so, after the frames that had already come."""
    with suppress(ConnectionClosed):
        await socket.send(frame)


async def read_frames(socket: ClientConnection, handle: Callable[[bytes], Awaitable[None]]) -> None:
    """Returns when the connection is closed in the ordinary way."""
    try:
        async for frame in socket:
            await _handle_or_skip(frame.encode() if isinstance(frame, str) else frame, handle)
    except ConnectionClosedError as error:
        close = error.rcvd or error.sent
        raise ChannelFault("unreachable", f"connection lost ({close.code if close else 1006})") from None


async def _handle_or_skip(frame: bytes, handle: Callable[[bytes], Awaitable[None]]) -> None:
    if len(frame) > LONGEST_FRAME:
        logger.warning("Skipped a chat app's frame of %d bytes", len(frame))
        return
    try:
        await handle(frame)
    except ChannelFault:
        raise
    except Exception as error:
        # Its text may quote the frame.
        logger.warning("Skipped a chat app's frame: %s", type(error).__name__)


async def until_first_ends(*jobs: Coroutine[object, object, None]) -> None:
    """Ends as that job did, or as the earlier argument did if two end together."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    next(task for task in tasks if task in done).result()
