"""Keeps calls within a vendor's rate limits."""

from asyncio import sleep
from collections import deque
from time import monotonic

from assistant.bots.channels.base import ChannelFault

LONGEST_WAIT_SECONDS = 70
# The vendor counts arrivals, which the network can bunch.
_MARGIN = 1.05


class Pace:
    """Each limit is so many calls in so many seconds. Each key, such as a recipient, is counted and waits alone."""

    def __init__(self, *limits: tuple[int, float]) -> None:
        self._limits = [(calls, seconds * _MARGIN) for calls, seconds in limits]
        self._most_calls = max(calls for calls, _ in self._limits)
        self._longest_window = max(seconds for _, seconds in self._limits)
        # In order of last use.
        self._starts: dict[str, deque[float]] = {}

    async def wait(self, key: str = "") -> None:
        now = monotonic()
        self._forget_before(now - self._longest_window)
        starts = self._starts.get(key) or deque(maxlen=self._most_calls)
        start = max([now, *(starts[-calls] + seconds for calls, seconds in self._limits if len(starts) >= calls)])
        if start - now > LONGEST_WAIT_SECONDS:
            raise ChannelFault("throttled", "held back to keep to the vendor's rate")
        starts.append(start)
        self._starts.pop(key, None)
        self._starts[key] = starts
        if start > now:
            await sleep(start - now)

    def _forget_before(self, moment: float) -> None:
        while self._starts and self._starts[oldest := next(iter(self._starts))][-1] < moment:
            del self._starts[oldest]
