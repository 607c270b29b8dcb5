from dataclasses import dataclass, field
from datetime import datetime

from django.contrib.auth.models import User


@dataclass(frozen=True)
class Caller:
    """The person chatting, and what their way in allows."""

    user: User
    # The request's language. A message that is clearly in the other one is answered in that.
    language: str
    # Their network address, which decides whether they may clock in. None in a terminal.
    address: str | None = None
    read_only: bool = False
    # Whether someone follows the turn and can fill in a server's form.
    answers_forms: bool = False
    # Whether each result is drawn as a card.
    shows_cards: bool = False
    # When they spoke or confirmed, which is the time of a clock-in that this leads to.
    arrived_at: datetime | None = field(default=None, compare=False)
