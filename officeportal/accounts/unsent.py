"""What a page sends after its sign-in has ended or changed is not acted on. The person goes back to it, and is told.

Nothing that was sent is stored here. `unsent.js` keeps what was typed, in that tab and for that person alone.
"""

from typing import Any
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import resolve_url
from django.urls import is_valid_path, reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views import csrf
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from officeportal.company import access
from officeportal.core.addresses import is_own_path
from officeportal.core.adminbase import actor_of

# The forms of people who are not signed in.
_OPEN_FORMS = {"login", "first_admin", "forgotten_password", "set_password", "set_language"}


def _own_page(request: HttpRequest) -> str | None:
    """The portal's page that the request came from."""
    address = HtmxDetails(request).current_url or request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(address, {request.get_host(), urlsplit(settings.PUBLIC_URL).netloc}):
        return None
    return urlsplit(address)._replace(scheme="", netloc="", fragment="").geturl()


def _section(request: HttpRequest) -> str:
    path = f"/{request.path.split('/')[1]}/"
    return path if is_valid_path(path) else "/"


def _send_back(request: HttpRequest) -> HttpResponse:
    """To the page, since the address that was asked for may take only a POST, or give only a part of a page."""
    address = _own_page(request) or _section(request)
    if request.method == "POST":
        address = f"{reverse('unsent')}?{urlencode({'next': address}, safe='/')}"
    if not HtmxDetails(request):
        return HttpResponseRedirect(address)
    # htmx would follow a redirect, and swap the sign-in page into a part of this one.
    return HttpResponseClientRedirect(address, headers={"X-Sign-In-Ended": "true"})


def _asks_to_sign_in(response: HttpResponse) -> bool:
    target = urlsplit(response.get("Location", ""))
    return bool(target.query) and target.path in (resolve_url(settings.LOGIN_URL), reverse("admin:login"))


class UnsentMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        """A page that was drawn for someone else gets no fragment, which would bring it a valid CSRF token."""
        drawn_for = request.headers.get("X-Page-User")
        return _send_back(request) if drawn_for and drawn_for != str(request.user.pk) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code != 302 or not (request.method == "POST" or HtmxDetails(request)):
            return response
        return _send_back(request) if _asks_to_sign_in(response) and not request.user.is_authenticated else response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in changes the token, so every tab that was open before has an old one."""
    is_open = request.resolver_match is not None and request.resolver_match.url_name in _OPEN_FORMS
    if _own_page(request) and (request.user.is_authenticated or not is_open):
        return _send_back(request)
    return csrf.csrf_failure(request, reason)


@require_safe
@never_cache
@login_required
def tell(request: HttpRequest) -> HttpResponse:
    text = _(
        "Nothing was sent, because the sign-in on this page had ended. You are now signed in as %(name)s. "
        "Check the page, and do it again if you still want to."
    )
    name = access.employee_of(actor_of(request)) or request.user.get_username()
    messages.warning(request, text % {"name": name}, extra_tags="unsent")
    address = request.GET.get("next", "")
    return HttpResponseRedirect(address if is_own_path(address) else "/")
