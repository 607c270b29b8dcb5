"""`/healthz`: 200 while everything that the portal depends on answers, else 503 naming what does not."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

logger = logging.getLogger(__name__)


def _state(name: str, probe: Callable[[], object]) -> str:
    try:
        probe()
    except Exception as error:
        logger.warning("%s does not answer: %s", name, error)
        return "down"
    return "ok"


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    parts = {"database": _state("The database", Group.objects.exists)}
    if settings.REDIS_URL:
        parts["redis"] = _state("Redis", lambda: cache.get("healthz"))
    healthy = "down" not in parts.values()
    return JsonResponse({"status": "ok" if healthy else "down", **parts}, status=200 if healthy else 503)
