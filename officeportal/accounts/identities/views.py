"""`/accounts/profile/`: who a person is here, and their links to chat apps and to company sign-in."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from officeportal.accounts.identities import codes, links
from officeportal.accounts.models import OutsideIdentity
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError


@never_cache
@login_required
def profile(request: HttpRequest) -> HttpResponse:
    user, code = actor_of(request), ""
    if request.method == "POST" and settings.BOTS:
        try:
            # Shown in this response, since only its digest is stored.
            code = codes.issue(user)
        except PortalError:
            return redirect("login")
    identities = [(each, links.why_unusable(each)) for each in links.standing().filter(user=user)]
    context = {
        "code": code,
        "minutes": codes.LIFE_MINUTES,
        "apps": [OutsideIdentity.Provider(name).label for name in settings.BOTS],
        "identities": identities,
        "has_company_sign_in": bool(settings.OIDC_ISSUER),
    }
    return render(request, "accounts/profile.html", context)


@require_POST
@login_required
def unlink(request: HttpRequest, key: int) -> HttpResponse:
    user = actor_of(request)
    if identity := links.standing().filter(user=user, pk=key).first():
        links.unlink(user, identity)
        messages.success(request, _("%(service)s is unlinked.") % {"service": identity})
    return redirect("profile")
