"""`RATE_LIMIT`: one count of requests for each user, shared by `/mcp` and the API and, with Redis, by all processes."""

import logging
import math
import time
from functools import cache

from django.conf import settings
from django.contrib.auth.models import User
from django.core.cache import BaseCache, caches
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)

_MINUTE = 60


@cache
def _counters() -> BaseCache:
    # `django.core.cache.cache` would make a new cache object for every async request.
    return caches.create_connection("default")


def _count(key: str, now: float) -> tuple[int, float]:
    """Adds one to the count of the minute that began with the key's first request."""
    counters = _counters()
    began = counters.get_or_set(key, now, _MINUTE) or now
    counters.add(f"{key}:{began}", 0, 2 * _MINUTE)
    return counters.incr(f"{key}:{began}"), began


def seconds_over_limit(key: str, limit: int) -> int:
    """Counts one request. Returns 0 if it may go ahead, else how long until one may."""
    if not limit:
        return 0
    now = time.time()
    count, began = _count(f"rate:{key}", now)
    return 0 if count <= limit else max(1, math.ceil(began + _MINUTE - now))


def seconds_to_wait(user: User) -> int:
    return seconds_over_limit(f"user:{user.pk}", settings.RATE_LIMIT)


def too_many_requests(seconds: int) -> str:
    return _("Too many requests. Try again in %(seconds)d seconds.") % {"seconds": seconds}
