"""Pages for signing in and for passwords."""

from copy import copy
from typing import Any

from axes.utils import reset as reset_lockout
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.generic import FormView

from officeportal.accounts import first_admin, password_links, revocation
from officeportal.accounts.backends import BACKEND
from officeportal.accounts.exposures import ending, recording
from officeportal.accounts.oidc.signing_in import detach_session
from officeportal.company import access
from officeportal.core.errors import PortalError


class SignInPage(views.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_company_sign_in=bool(settings.OIDC_ISSUER), **kwargs)


@never_cache
def make_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    try:
        first_admin.require_live(token)
        if form.is_valid():
            user = form.save(commit=False)
            first_admin.create(token, user)
            login(request, user, BACKEND)
            return redirect("admin:index")
    except PortalError as refusal:
        return render(request, "registration/first_admin.html", {"refusal": refusal}, status=refusal.http_status)
    return render(request, "registration/first_admin.html", {"form": form})


def _revoke_field() -> forms.BooleanField:
    return forms.BooleanField(
        label=_("Also revoke my tokens, connected apps and calendar feeds"),
        required=False,
        help_text=_("They keep working otherwise. Tick this if someone else may have known your password."),
    )


class _NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    """Stores the password alone, and only if the right to set it has not ended while it was being hashed."""

    user: User

    def save(self, commit: bool = True) -> User:
        as_loaded = copy(self.user)
        super().save(commit=False)
        with revocation.while_signed_in(as_loaded):
            self.before_storing()
            self.user.save(update_fields=["password"])
            if self.cleaned_data.get("revoke"):
                revocation.revoke_credentials(self.user)
        return self.user

    def before_storing(self) -> None:
        pass


class _LinkForm(_NewPasswordForm):
    def __init__(self, user: Any, *args: Any, salt: str, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self._salt = salt
        # A dead link has no user, and a newcomer nothing to revoke.
        if user and (user.last_login or user.tokens.exists()):
            self.fields["revoke"] = _revoke_field()

    def before_storing(self) -> None:
        if password_links.token_generator(self.user).key_salt != self._salt:
            raise PortalError(_("This link has been used or has expired."))
        recording.record_link_use(self.user)


class _ChangeForm(_NewPasswordForm, PasswordChangeForm):
    revoke = _revoke_field()


class SetPassword(views.PasswordResetConfirmView):
    template_name = "registration/set_password.html"
    form_class = _LinkForm
    post_reset_login = True
    post_reset_login_backend = BACKEND
    success_url = "/"

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        if not (user and access.can_sign_in(user)):
            return None
        ending.review(user)
        self.token_generator = password_links.token_generator(user)
        return user

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"salt": self.token_generator.key_salt}

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            response = super().form_valid(form)
        except PortalError:
            return redirect(self.request.path)
        reset_lockout(username=form.user.username.casefold())
        return response


class ChangePassword(views.PasswordChangeView):
    template_name = "registration/change_password.html"
    form_class = _ChangeForm
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            response = super().form_valid(form)
        except PortalError:
            return redirect("login")
        detach_session(self.request)
        messages.success(self.request, _("Your password is changed."))
        if form.cleaned_data["revoke"]:
            messages.success(self.request, _("Your tokens, connected apps and calendar feeds are revoked."))
        return response


class ForgottenPasswordForm(forms.Form):
    account = forms.CharField(label=_("Employee ID, username or email"), max_length=254)


class ForgottenPassword(FormView[ForgottenPasswordForm]):
    template_name = "registration/forgotten_password.html"
    form_class = ForgottenPasswordForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(mail_enabled=settings.MAIL_ENABLED, **kwargs)

    def form_valid(self, form: ForgottenPasswordForm) -> HttpResponse:
        password_links.send_reset(form.cleaned_data["account"])
        messages.info(
            self.request,
            _("If that account has an email address, a link is on its way. If none comes, ask HR for one."),
        )
        return redirect("login")
