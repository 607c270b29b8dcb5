"""Says so, on `/healthz` and on pages, while something that the portal depends on does not answer."""

import logging
import sys
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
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


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        # Drawn without the request, whose user would need the database.
        return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": "5"})
    return defaults.server_error(request)
