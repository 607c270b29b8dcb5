import asyncio

import pytest

from assistant.bots.channels import pacing
from assistant.bots.channels.base import ChannelFault
from assistant.bots.channels.faults import Refusals
from assistant.bots.channels.pacing import Pace


@pytest.fixture
def waits(monkeypatch):
    """The pauses asked for, on a clock that stands still."""
    asked = []

    async def sleep(seconds):
        asked.append(round(seconds))

    monkeypatch.setattr(pacing, "monotonic", lambda: 0)
    monkeypatch.setattr(pacing, "sleep", sleep)
    return asked


async def test_calls_wait_for_the_tightest_limit(waits, monkeypatch):
    pace = Pace((2, 1), (5, 20))
    for _ in range(6):
        await pace.wait()
    assert waits == [1, 1, 2, 21]
    monkeypatch.setattr(pacing, "monotonic", lambda: 100)
    await pace.wait()
    assert len(waits) == 4


async def test_a_long_wait_is_a_fault(waits):
    pace = Pace((1, 3600))
    await pace.wait()
    with pytest.raises(ChannelFault, match="throttled"):
        await pace.wait()


async def test_one_recipient_does_not_hold_up_another():
    pace = Pace((1, 60))
    await pace.wait("zhang")
    held = asyncio.create_task(pace.wait("zhang"))
    await asyncio.sleep(0)
    await pace.wait("li")
    assert not held.done()
    held.cancel()


def test_a_refusal_keeps_its_words_but_not_what_they_echo():
    refusals = Refusals({"permission": ("7",)}, "hunter")
    refusals.hide("short-token")
    words = "hunter, short-token, t-g1044ghJRUIJJ5ZPPZMOH,\nhttps://example.com/?a=b needs im:message:send_as_bot"
    with pytest.raises(ChannelFault) as raised:
        refusals.check({"code": 7, "msg": words}, "refused")
    assert str(raised.value) == "permission: 7 …, …, …, … needs im:message:send_as_bot"
