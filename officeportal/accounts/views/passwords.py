"""Pages for signing in and for passwords."""

from typing import Any

from axes.utils import reset as reset_lockout
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.generic import FormView

from officeportal.accounts import first_admin, password_links
from officeportal.company import access
from officeportal.core.errors import PortalError

_BACKEND = "officeportal.accounts.backends.EmployeeBackend"


@never_cache
def make_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    try:
        first_admin.require_live(token)
        if form.is_valid():
            user = form.save(commit=False)
            first_admin.create(token, user)
            login(request, user, _BACKEND)
            return redirect("admin:index")
    except PortalError as refusal:
        return render(request, "registration/first_admin.html", {"refusal": refusal}, status=refusal.http_status)
    return render(request, "registration/first_admin.html", {"form": form})


class SetPassword(views.PasswordResetConfirmView):
    template_name = "registration/set_password.html"
    post_reset_login = True
    post_reset_login_backend = _BACKEND
    success_url = "/"

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if user and access.can_sign_in(user) else None

    def form_valid(self, form: Any) -> HttpResponse:
        reset_lockout(username=form.user.username.casefold())
        return super().form_valid(form)


class ChangePassword(SuccessMessageMixin[Any], views.PasswordChangeView):
    template_name = "registration/change_password.html"
    success_message = _("Your password is changed.")
    success_url = "/"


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
