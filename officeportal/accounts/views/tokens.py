"""`/tokens/`: a person's own tokens and connected apps."""

import json

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from officeportal.accounts import tokens
from officeportal.accounts.oauth import connections
from officeportal.accounts.oauth.addresses import mcp_url
from officeportal.core.adminbase import actor_of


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


@never_cache
@login_required
def show(request: HttpRequest) -> HttpResponse:
    user, secret = actor_of(request), ""
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        # Shown in this response, not after a redirect, which would need it stored somewhere in the clear.
        secret = tokens.issue_token(user, **form.cleaned_data)
        form = TokenForm()
    entry = {"type": "http", "url": mcp_url(request), "headers": {"Authorization": f"Bearer {secret}"}}
    context = {
        "form": form,
        "secret": secret,
        "address": entry["url"],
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
