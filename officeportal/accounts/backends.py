from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest

from officeportal.company import access


class EmployeeBackend(ModelBackend):
    """Takes a username in any letter case, and shuts out people after their last day, open sessions included."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> User | None:
        spellings = list(User.objects.filter(username__iexact=username or "").values_list("username", flat=True))
        return super().authenticate(request, spellings[0] if len(spellings) == 1 else username, password, **kwargs)

    def user_can_authenticate(self, user: Any) -> bool:
        return access.can_sign_in(user)

    async def aget_user(self, user_id: Any) -> User | None:
        user = await User.objects.select_related("employee").filter(pk=user_id).afirst()
        return user if user and self.user_can_authenticate(user) else None
