"""The session engine: Django's own, but a session that a company account opened lasts only as long as its link.

A backend cannot do this, since it is told the user and not the session. Sockets read sessions here too.
"""

from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.contrib.sessions.backends import db

from officeportal.accounts.identities import links

# The key of the link that opened the session.
OPENED_BY = "company_link"


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        stored: dict[str, Any] = super().load()
        if OPENED_BY in stored:
            link = links.standing().filter(pk=stored[OPENED_BY], realm=settings.OIDC_ISSUER).first()
            if link is None or links.why_unusable(link):
                self.flush()
                return {}
        return stored

    async def aload(self) -> dict[str, Any]:
        return await sync_to_async(self.load)()
