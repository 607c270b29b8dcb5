"""Caps this process's sessions, for each user and in all. A stream of `subscriptions/listen` counts as one."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.conf import settings
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from mcp_endpoint.transport.refusal import Refusal, unavailable


@dataclass(eq=False)
class SessionSlot:
    user_id: int
    end: Callable[[], object]
    # A session starts with the request that opens it.
    open_requests: int = 1
    used_at: float = field(default_factory=time.monotonic)

    def begin_request(self) -> None:
        self.open_requests += 1

    def finish_request(self) -> None:
        self.open_requests -= 1
        self.used_at = time.monotonic()

    def release(self) -> None:
        _slots.discard(self)


_slots: set[SessionSlot] = set()


def take_slot(user: User, end: Callable[[], object]) -> SessionSlot:
    """Many clients leave without a DELETE, so at a cap the user's longest unused session gives way to the new one."""
    own = [slot for slot in _slots if slot.user_id == user.pk]
    is_at_own_cap = len(own) >= settings.MCP_SESSIONS_PER_USER
    if is_at_own_cap or len(_slots) >= settings.MCP_SESSIONS_IN_ALL:
        if unused := [slot for slot in own if not slot.open_requests]:
            oldest = min(unused, key=lambda slot: slot.used_at)
            oldest.release()
            oldest.end()
        elif is_at_own_cap:
            cause = _("You have %(count)d MCP sessions open, which is the limit. Close one of your other clients.")
            raise Refusal(429, cause % {"count": len(own)}, headers={"Retry-After": "5"})
        else:
            raise unavailable(_("The portal has as many MCP sessions open as it allows. Try again later."))
    _slots.add(slot := SessionSlot(user.pk, end))
    return slot


@contextmanager
def slot_for_stream(user: User) -> Iterator[None]:
    """For a session that is one request from start to end, and so never gives way."""
    slot = take_slot(user, lambda: None)
    try:
        yield
    finally:
        slot.release()
