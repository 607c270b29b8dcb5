"""Django's cache in Redis, with this process's memory standing in while Redis does not answer.

Each write goes to both, so that a limit still counts what this process saw before an outage.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

logger = logging.getLogger(__name__)

Value = TypeVar("Value")
_RETRY_SECONDS = 1


class _Stores:
    """One for each process. Django makes a cache object for each thread and each async request."""

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        self.redis = RedisCache(url, params)
        self.memory = LocMemCache(url, params | {"OPTIONS": {"MAX_ENTRIES": 50_000}})
        self.outage = threading.Lock()

    def begin_outage(self, error: RedisError) -> None:
        if self.outage.acquire(blocking=False):
            logger.warning("Redis does not answer, so this process keeps its own counts: %s", error)
            threading.Thread(target=self._wait_for_redis, name="redis-outage", daemon=True).start()

    def _wait_for_redis(self) -> None:
        """On a thread of its own, so that no request waits to find out."""
        while self.outage.locked():
            time.sleep(_RETRY_SECONDS)
            with suppress(RedisError):
                # A write, since a full or read-only Redis still answers a ping.
                self.redis.set("outage", "over", 1)
                logger.info("Redis answers again")
                self.outage.release()
                return


_stores: dict[str, _Stores] = {}


class FallbackCache(BaseCache):
    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self._stores = _stores.get(url) or _stores.setdefault(url, _Stores(url, params))

    @property
    def is_shared(self) -> bool:
        return not self._stores.outage.locked()

    def _in_redis(self, work: Callable[[BaseCache], Value], otherwise: Value) -> Value:
        if self.is_shared:
            try:
                return work(self._stores.redis)
            except RedisError as error:
                self._stores.begin_outage(error)
        return otherwise

    def _in_both(self, work: Callable[[BaseCache], Value]) -> Value:
        return self._in_redis(work, work(self._stores.memory))

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        return self._in_both(lambda store: store.get(key, default, version))

    def add(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return self._in_both(lambda store: store.add(key, value, timeout, version))

    def set(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        self._in_both(lambda store: store.set(key, value, timeout, version))

    def touch(self, key: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return self._in_both(lambda store: store.touch(key, timeout, version))

    def delete(self, key: Any, version: int | None = None) -> bool:
        return self._in_both(lambda store: store.delete(key, version))

    def clear(self) -> None:
        self._in_both(lambda store: store.clear())

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> int:
        # Either store may lack the key: another process added it, or this one did during an outage.
        count = None
        with suppress(ValueError):
            count = self._stores.memory.incr(key, delta, version)
        with suppress(ValueError):
            count = self._in_redis(lambda store: store.incr(key, delta, version), count)
        if count is None:
            raise ValueError(f"Key {key!r} not found")
        return count
