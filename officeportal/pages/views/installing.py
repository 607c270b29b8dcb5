"""What lets a phone install the portal on its home screen. None of it depends on who is signed in."""

import json
from base64 import b64encode
from hashlib import sha256

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe


@require_safe
@cache_control(no_cache=True)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [("icon-192", 192, "any"), ("icon-512", 512, "any"), ("maskable-512", 512, "maskable")]
    content = {
        "id": "/",
        "name": _("Office Portal"),
        "short_name": _("Office Portal"),
        "lang": get_language(),
        "start_url": reverse("pages:attendance"),
        "scope": "/",
        "display": "standalone",
        "background_color": "#ffffff",
        "theme_color": "#2f5fe0",
        "icons": [
            {"src": static(f"phone/{name}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
            for name, size, purpose in icons
        ],
    }
    return JsonResponse(content, content_type="application/manifest+json")


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """The offline page is inside the script, so the worker needs no cache, and is renewed when its words change."""
    style, script = (render_to_string(f"pages/phone/offline.{ending}") for ending in ("css", "js"))
    page = render_to_string("pages/phone/offline.html", {"style": style, "script": script})
    policy = f"default-src 'none'; connect-src 'self'; style-src {_source(style)}; script-src {_source(script)}"
    worker = render_to_string("pages/phone/worker.js", {"page": json.dumps(page), "policy": json.dumps(policy)})
    return HttpResponse(worker, content_type="text/javascript; charset=utf-8")


def _source(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"
