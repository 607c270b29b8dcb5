"""Whether a clock's time is right. The protocol never states it, but a punch is sent the moment that it is made."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from attendance.clocks import notices
from attendance.clocks.contact import AWAY, note
from attendance.clocks.counting import TOLERANCE
from attendance.models import Clock

# More new punches than this at once were not made just now.
_MOST_FRESH = 5
_TOLD_EVERY = timedelta(days=1)


def check_time(clock: Clock, times: Sequence[datetime], received_at: datetime) -> None:
    """`times` are the new punches of one upload, in the order in which they were made."""
    if not times:
        return
    lead = times[-1] - received_at
    is_catching_up = len(times) > _MOST_FRESH or (clock.backlog_at and received_at - clock.backlog_at < AWAY)
    if lead < -TOLERANCE and is_catching_up:
        note(clock, {"backlog_at": received_at})
    elif abs(lead) > TOLERANCE:
        clock.minutes_ahead = round(lead / timedelta(minutes=1))
        if not clock.told_time_at or received_at - clock.told_time_at >= _TOLD_EVERY:
            notices.tell_wrong_time(clock)
            clock.told_time_at = received_at
        clock.save(update_fields=["minutes_ahead", "told_time_at"])
    elif clock.minutes_ahead:
        note(clock, {"minutes_ahead": 0})
