"""HTTP calls to a vendor, and the access token that they carry."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from time import monotonic
from typing import Any

import httpx

from assistant.bots.channels.base import ChannelFault, FaultKind
from assistant.bots.channels.faults import Refusals
from assistant.bots.channels.payloads import Json, parse

CALL_SECONDS = 15
RENEW_SECONDS_EARLY = 300

# httpx logs each address at INFO, and DingTalk's hold tokens.
_is_calling = ContextVar("is_calling", default=False)
logging.getLogger("httpx").addFilter(lambda record: not _is_calling.get())


class VendorApi:
    def __init__(self, refusals: Refusals) -> None:
        self._refusals = refusals
        self._http = httpx.AsyncClient(timeout=CALL_SECONDS)

    async def call(self, method: str, url: str, *, otherwise: FaultKind = "refused", **options: Any) -> Json:
        """`otherwise` is the kind of a refusal whose code is not known."""
        response = await self._request(method, url, options)
        status, answer = response.status_code, parse(response.content)
        by_status: dict[int, FaultKind] = {401: "credentials", 429: "throttled"}
        self._refusals.check(answer, "unreachable" if status >= 500 else by_status.get(status, otherwise))
        if not (response.is_success and answer):
            # With no code, it is from something on the way, such as a proxy.
            raise ChannelFault(by_status.get(status, "unreachable"), f"HTTP {status}")
        return answer

    async def _request(self, method: str, url: str, options: dict[str, Any]) -> httpx.Response:
        if self._http.is_closed:
            raise ChannelFault("unreachable", "closed")
        calling = _is_calling.set(True)
        try:
            return await self._http.request(method, url, **options)
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            # Its text may quote the address or a header.
            raise ChannelFault("unreachable", type(error).__name__) from None
        finally:
            _is_calling.reset(calling)

    async def close(self) -> None:
        await self._http.aclose()


class VendorToken:
    """`fetch` gives a new access token, and the seconds that it lasts."""

    def __init__(self, fetch: Callable[[], Awaitable[tuple[str, int]]], refusals: Refusals) -> None:
        self._fetch = fetch
        self._refusals = refusals
        self._lock = asyncio.Lock()
        self._token = ""
        self._renew_at = 0.0

    async def use(self, call: Callable[[str], Awaitable[Json]]) -> Json:
        """Makes a call with the token, and once more with a new one if that is refused."""
        token = await self._current()
        try:
            return await call(token)
        except ChannelFault as fault:
            if fault.kind != "credentials":
                raise
        return await call(await self._current(refused=token))

    async def _current(self, refused: str = "") -> str:
        async with self._lock:
            # Another call may have renewed the refused token already.
            if self._token in ("", refused) or monotonic() >= self._renew_at:
                token, seconds = await self._fetch()
                if not token:
                    raise ChannelFault("unreachable", "no token in the answer")
                self._token, self._renew_at = token, monotonic() + max(seconds - RENEW_SECONDS_EARLY, seconds / 2)
            # Each time, since only the latest are remembered.
            self._refusals.hide(self._token)
            return self._token
