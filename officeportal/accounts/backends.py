from typing import Any

from asgiref.sync import sync_to_async
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest

from officeportal.accounts.exposures import ending
from officeportal.company import access

BACKEND = "officeportal.accounts.backends.EmployeeBackend"


class EmployeeBackend(ModelBackend):
    """Takes a username in any letter case, and shuts out people after their last day, open sessions included."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> User | None:
        spellings = list(User.objects.filter(username__iexact=username or "").values_list("username", flat=True))
        user = super().authenticate(request, spellings[0] if len(spellings) == 1 else username, password, **kwargs)
        if user:
            ending.review(user)
        return user if user and user.has_usable_password() else None

    def get_user(self, user_id: Any) -> User | None:
        user = super().get_user(user_id)
        return user if user and not ending.shuts_out(user) else None

    def user_can_authenticate(self, user: Any) -> bool:
        return access.can_sign_in(user)

    async def aget_user(self, user_id: Any) -> User | None:
        return await sync_to_async(self.get_user)(user_id)
