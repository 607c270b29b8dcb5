"""Says so, on `/healthz` and on pages, while something that the portal depends on is full or does not answer."""

import logging
import sys

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache

from officeportal.core.outages import storage

logger = logging.getLogger(__name__)


def _database_state() -> str:
    try:
        Group.objects.exists()
    except Exception as error:
        if not storage.report_outage(error):
            logger.warning("The database cannot be read: %s", error)
        return "down"
    return "ok"


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    parts = {"database": _database_state()}
    if settings.REDIS_URL:
        cache.set("healthz", True, 1)
        parts["redis"] = "ok" if getattr(cache, "is_shared", True) else "down"
    if storage.is_out_of_room():
        parts["disk"] = "full"
    healthy = set(parts.values()) == {"ok"}
    return JsonResponse({"status": "ok" if healthy else "down", **parts}, status=200 if healthy else 503)


def server_error(request: HttpRequest) -> HttpResponse:
    if not (cause := storage.report_outage(sys.exception())):
        return defaults.server_error(request)
    headers = {"Retry-After": "5"}
    if "HX-Request" in request.headers:
        # A page shows plain text as a toast.
        return HttpResponse(cause, "text/plain; charset=utf-8", status=503, headers=headers)
    # Drawn without the request, whose user would need the database.
    page = render_to_string("disk_full.html" if cause == storage.disk_full_message() else "503.html")
    return HttpResponse(page, status=503, headers=headers)
