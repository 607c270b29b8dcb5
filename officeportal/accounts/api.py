"""Bearer tokens and the rate limit, for Django REST framework."""

from typing import TYPE_CHECKING

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from officeportal.accounts import ratelimit
from officeportal.accounts.credentials import Credential, bearer_of, personal_credential

if TYPE_CHECKING:
    from rest_framework.views import APIView


class BearerAuthentication(BaseAuthentication):
    """`request.auth` is the Credential."""

    def authenticate(self, request: Request) -> tuple[User, Credential] | None:
        if (secret := bearer_of(request)) is None:
            return None
        if (credential := personal_credential(secret)) is None:
            raise AuthenticationFailed(_("The token is wrong, has expired or was revoked."))
        return credential.user, credential

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class RateLimit(BaseThrottle):
    def allow_request(self, request: Request, view: "APIView") -> bool:
        self.seconds = ratelimit.seconds_to_wait(request.user) if request.user.is_authenticated else 0
        return not self.seconds

    def wait(self) -> int:
        return self.seconds
