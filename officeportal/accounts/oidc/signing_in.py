"""Whose account a company account opens, and what a session that it opened may not become."""

import logging
from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.contrib.auth import login, user_logged_in
from django.contrib.auth.models import User
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import gettext as _

from officeportal.accounts import revocation
from officeportal.accounts.backends import BACKEND
from officeportal.accounts.exposures import ending, recording
from officeportal.accounts.identities import links
from officeportal.accounts.models import Exposure, OutsideIdentity
from officeportal.accounts.oidc.protocol import ProviderAnswer
from officeportal.accounts.oidc.sessions import OPENED_BY
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError
from officeportal.core.roles import is_hr

logger = logging.getLogger(__name__)

_BY_CLAIM = {"provider": OutsideIdentity.Provider.OIDC, "proof": OutsideIdentity.Proof.NUMBER}


def _employee_number(answer: ProviderAnswer) -> str:
    name = settings.OIDC_EMPLOYEE_CLAIM
    if not name:
        # No standard claim will do as a default: at many providers people edit their own name and address.
        raise PortalError(
            _("Your company account is not linked yet. Sign in with your password, and link it on your profile page.")
        )
    value = answer.claim(name)
    # Directories give any attribute as a list.
    if isinstance(value, list) and len(value) == 1:
        [value] = value
    if type(value) not in (str, int) or not str(value).strip():
        logger.warning("Company sign-in: the provider gave no single text or whole number as the claim %s", name)
        raise PortalError(_("Your company account has no employee ID. Ask an administrator, or use your password."))
    return str(value)


def _note_exposure(link: OutsideIdentity) -> None:
    """HR can give itself a password link, and a password that a claim led to must not become a superuser's."""
    noted = Exposure.objects.filter(user=link.user, holder=None, way=Exposure.Way.LINK, ended=None)
    if link.proof == OutsideIdentity.Proof.NUMBER and is_hr(link.user) and not noted.exists():
        recording.record(Exposure.Way.LINK, None, [link.user])


def sign_in(request: HttpRequest, answer: ProviderAnswer) -> None:
    link = links.find(answer.account) or links.link_by_number(answer.account, _employee_number(answer))
    ending.review(link.user)
    # The review ends a link that someone else may have made.
    if links.find(answer.account) != link:
        raise PortalError(_("This account has a new role, so its link has ended. Ask an administrator."), "forbidden")
    links.require_usable(link)
    _note_exposure(link)
    login(request, link.user, BACKEND)
    request.session[OPENED_BY] = link.pk


def require_owner(request: HttpRequest) -> None:
    """Otherwise a claim could turn its own link into one that opens a superuser's account."""
    if OutsideIdentity.objects.filter(pk=request.session.get(OPENED_BY, 0), **_BY_CLAIM).exists():
        raise PortalError(_("To link a company account, first sign out and sign in with your password."), "forbidden")


def link(request: HttpRequest, answer: ProviderAnswer) -> None:
    require_owner(request)
    made = links.link_as_owner(actor_of(request), answer.account)
    if OPENED_BY in request.session:
        request.session[OPENED_BY] = made.pk


@receiver(user_logged_in)
def detach_session(request: HttpRequest, **kwargs: Any) -> None:
    """For whoever has just given the password. Django keeps a session's data when its user signs in again."""
    request.session.pop(OPENED_BY, None)


@receiver(pre_save, sender=User)
def revoke_on_promotion(instance: User, update_fields: Collection[str] | None, **kwargs: Any) -> None:
    """A session that a claim opened may have made tokens, which must not become a superuser's."""
    if not (instance.pk and instance.is_superuser) or (update_fields and "is_superuser" not in update_fields):
        return
    if OutsideIdentity.objects.filter(user=instance, user__is_superuser=False, **_BY_CLAIM).exists():
        revocation.revoke_credentials(instance)
