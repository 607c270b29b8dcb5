from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine

from tests.support.rooms import make_rooms


@pytest.fixture
def rooms(people):
    return make_rooms()


@pytest.fixture
def april(rooms):
    """Tuesday 2025-04-15, 09:20."""
    with time_machine.travel(datetime(2025, 4, 15, 9, 20, tzinfo=ZoneInfo("Asia/Shanghai")), tick=False):
        yield
