import pytest
import time_machine

from officeportal.core.notation import parse_moment
from tests.support.people import hire


@pytest.fixture(autouse=True)
def now():
    """Tuesday 2026-12-15 at 10:00. Call it to move the clock."""
    with time_machine.travel(parse_moment("2026-12-15 10:00").timestamp(), tick=False) as clock:
        yield lambda moment: clock.move_to(parse_moment(moment).timestamp())


@pytest.fixture
def worker(db):
    return hire("W1", "周一")


@pytest.fixture
def hr(client, people):
    """A browser in which HR is signed in."""
    client.force_login(people.hr)
    return client
