"""The link that makes the first administrator. It works for a day, and only while there is none."""

from datetime import timedelta

from django.contrib.auth.models import Group, User
from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from officeportal.company.access import HR_GROUP
from officeportal.core.addresses import absolute_url
from officeportal.core.errors import PortalError

_LIFETIME = timedelta(days=1)


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="first-admin", sep=".")


def is_needed() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def link() -> str:
    return absolute_url(reverse("first_admin", args=[_signer().sign("1")]))


def require_live(token: str) -> None:
    refusal = PortalError(_("This link has been used or has expired."), "not_found")
    try:
        _signer().unsign(token, max_age=_LIFETIME)
    except BadSignature:
        raise refusal from None
    if not is_needed():
        raise refusal


@transaction.atomic
def create(token: str, user: User) -> None:
    # Of two people who send the form at once, the second waits here and is then refused.
    Group.objects.select_for_update().filter(name=HR_GROUP).first()
    require_live(token)
    user.is_superuser = user.is_staff = True
    user.save()
