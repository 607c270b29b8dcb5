"""django-allauth's two apps, as a library. Its protocol code imports their models, whose tables stay empty."""

from importlib import import_module

from allauth.account.apps import AccountConfig
from allauth.socialaccount.apps import SocialAccountConfig
from django.apps import AppConfig
from django.contrib import admin


def _hide_from_admin(app: AppConfig) -> None:
    admin.site.unregister(filter(admin.site.is_registered, app.get_models()))


class AllauthAccountConfig(AccountConfig):  # type: ignore[misc]
    verbose_name = "django-allauth"

    def ready(self) -> None:
        """allauth's own demands a middleware, which only its pages need."""
        _hide_from_admin(self)


class AllauthSocialConfig(SocialAccountConfig):  # type: ignore[misc]
    verbose_name = "django-allauth"

    def ready(self) -> None:
        _hide_from_admin(self)
        import_module("officeportal.accounts.oidc.signing_in")
