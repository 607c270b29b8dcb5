import pytest

from tests.meetingrooms.helpers import at
from tests.support.rooms import make_rooms


@pytest.fixture
def rooms(people, time_machine):
    """The three rooms, on Monday 2026-03-02 at 07:00 in Shanghai."""
    time_machine.move_to(at("2026-03-02 07:00"), tick=False)
    return make_rooms()
