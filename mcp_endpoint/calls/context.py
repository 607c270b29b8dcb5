from contextvars import ContextVar
from dataclasses import dataclass

from officeportal.accounts.credentials import Credential


@dataclass(frozen=True)
class CallOrigin:
    """Who sent the message being handled. Each transport sets it before the SDK takes over."""

    credential: Credential
    address: str | None = None
    user_agent: str = ""


current_origin: ContextVar[CallOrigin] = ContextVar("current_origin")
