from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from officeportal.accounts.oidc import protocol, signing_in
from officeportal.core.addresses import is_own_path
from officeportal.core.errors import PortalError


def _require_on() -> None:
    if not settings.OIDC_ISSUER:
        raise Http404


def _sign_in_page(destination: str) -> str:
    return f"{reverse('login')}?{urlencode({'next': destination}, safe='/')}"


def _refuse(request: HttpRequest, refusal: PortalError, page: str) -> HttpResponse:
    messages.error(request, refusal.message)
    # `UnsentMiddleware` takes a 302 from a POST to the sign-in page for a session that has ended.
    return HttpResponseRedirect(page, status=303)


@require_POST
def begin_sign_in(request: HttpRequest) -> HttpResponse:
    _require_on()
    asked = request.POST.get("next", "")
    destination = asked if is_own_path(asked) else settings.LOGIN_REDIRECT_URL
    try:
        return protocol.begin(request, destination)
    except PortalError as refusal:
        return _refuse(request, refusal, _sign_in_page(destination))


@require_POST
@login_required
def begin_link(request: HttpRequest) -> HttpResponse:
    _require_on()
    try:
        signing_in.require_owner(request)
        return protocol.begin(request, reverse("profile"), request.user.pk)
    except PortalError as refusal:
        return _refuse(request, refusal, reverse("profile"))


@require_GET
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    _require_on()
    try:
        attempt = protocol.take_attempt(request)
    except PortalError as refusal:
        return _refuse(request, refusal, reverse("profile" if request.user.is_authenticated else "login"))
    try:
        if attempt.linker is None:
            signing_in.sign_in(request, protocol.ProviderAnswer(request, attempt))
        elif attempt.linker == request.user.pk:
            signing_in.link(request, protocol.ProviderAnswer(request, attempt))
            messages.success(request, _("Your company account is linked."))
        else:
            raise PortalError(_("Nothing was linked, because the sign-in had ended. Try again."))
    except PortalError as refusal:
        return _refuse(request, refusal, attempt.destination if attempt.linker else _sign_in_page(attempt.destination))
    return HttpResponseRedirect(attempt.destination)
