"""`/tokens/`: a person's own tokens and connected apps."""

import json
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from officeportal.accounts import revocation, tokens
from officeportal.accounts.oauth import connections
from officeportal.accounts.oauth.addresses import mcp_url, sse_url
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("Token name"),
        max_length=100,
        widget=forms.TextInput({"placeholder": _("Such as: Cursor on my laptop")}),
    )
    read_only = forms.BooleanField(
        label=_("Rights"),
        required=False,
        widget=forms.Select(choices=[("", _("Read and write")), ("on", _("Read only"))]),
    )
    days = forms.TypedChoiceField(
        label=_("Valid for"),
        required=False,
        coerce=int,
        empty_value=None,
        initial=90,
        choices=[(30, _("30 days")), (90, _("90 days")), (365, _("One year")), ("", _("Until revoked"))],
    )
    # The person's newest token when the form was drawn. A later one of the same name came from this very form.
    newest = forms.IntegerField(required=False, min_value=0, max_value=2**62, widget=forms.HiddenInput)


def _issue_once(user: User, *, newest: int | None, **options: Any) -> str:
    """Reloading the page sends its form again."""
    with revocation.while_signed_in(user):
        if user.tokens.filter(name=options["name"], pk__gt=newest or 0).exists():
            raise PortalError(
                _("The token “%(name)s” is made already, and is not shown again. If you missed it, revoke it.")
                % options,
                "conflict",
            )
        return tokens.issue_token(user, **options)


@never_cache
@login_required
def show(request: HttpRequest) -> HttpResponse:
    user, secret = actor_of(request), ""
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            # Shown in this response, not after a redirect, which would need it stored somewhere in the clear.
            secret = _issue_once(user, **form.cleaned_data)
        except PortalError as refusal:
            messages.warning(request, refusal.message)
            return redirect("tokens")
    if not form.errors:
        form = TokenForm(initial={"newest": user.tokens.values_list("pk", flat=True).first()})
    entry = {"type": "http", "url": mcp_url(request), "headers": {"Authorization": f"Bearer {secret}"}}
    context = {
        "form": form,
        "secret": secret,
        "address": entry["url"],
        "sse_address": sse_url(request) if settings.MCP_SESSIONS else "",
        "configuration": json.dumps({"mcpServers": {"office-tools": entry}}, indent=2),
        "tokens": user.tokens.all(),
        "apps": connections.connections_of(user),
    }
    return render(request, "accounts/tokens.html", context)


@require_POST
@login_required
def revoke(request: HttpRequest, key: int) -> HttpResponse:
    user = actor_of(request)
    if token := user.tokens.filter(pk=key).first():
        tokens.revoke_token(user, token)
        messages.success(request, _("The token “%(name)s” is revoked.") % {"name": token.name})
    return redirect("tokens")


@require_POST
@login_required
def disconnect(request: HttpRequest, key: int) -> HttpResponse:
    user = actor_of(request)
    for app in connections.connections_of(user):
        if app.key == key:
            connections.disconnect(user, key)
            messages.success(request, _("“%(name)s” is disconnected.") % {"name": app.name})
    return redirect("tokens")
