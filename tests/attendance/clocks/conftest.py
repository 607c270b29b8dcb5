import pytest
from django.utils import timezone

from attendance.clocks.approval import approve_clock
from attendance.models import ClockRecord, Punch
from tests.support.attendance import OPERATOR, amend
from tests.support.clients.terminal import Terminal


@pytest.fixture
def terminal(transactional_db, people):
    """An approved one, on which 张三 has the number 7."""
    amend(people.zhang, clock_id="7")
    approve_clock(OPERATOR, (terminal := Terminal()).serial, "大门")
    return terminal


def punches():
    rows = Punch.objects.order_by("time", "employee__code").values_list("employee__code", "time")
    return [f"{code} {timezone.localtime(time):%m-%d %H:%M:%S}" for code, time in rows]


def records():
    return list(ClockRecord.objects.order_by("pk").values_list("number", "status"))
