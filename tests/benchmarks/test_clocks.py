import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import httpx
import pytest

from tests.benchmarks.test_clock_in_rush import company_with_tokens
from tests.support.clients.mcp import Caller
from tests.support.clients.terminal import Terminal, line

CLOCKS, PEOPLE, PUNCHES_EACH = 50, 2000, 50
PUNCHES = PEOPLE * PUNCHES_EACH
APPROVE = f"""
from django.core.management import call_command
for clock in range({CLOCKS}):
    call_command("add_clock", f"C{{clock}}")
"""


def replay(terminal):
    """After a break, it starts again from its first punch, as some firmware does."""
    while True:
        try:
            terminal.shake_hands()
            terminal.sent = 0
            if terminal.flush():
                return
        except httpx.TransportError:
            time.sleep(1)


def clock_in_until(condition, portal, tokens):
    waits = []
    while not condition():
        caller, start = Caller(portal, headers={"Authorization": f"Bearer {tokens.pop()}"}), time.perf_counter()
        assert not caller.call("clockIn")["isError"]
        waits.append(time.perf_counter() - start)
        time.sleep(0.2)
    return waits


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_it_takes_many_clocks_histories_through_a_kill(database, tmp_path, request, figure):
    company, tokens = company_with_tokens(database, tmp_path, request, PEOPLE)
    company.run("shell", "--no-imports", "--command", APPROVE)

    def stored(source):
        return company.execute(f"SELECT count(*) FROM attendance_punch WHERE source = '{source}'")[0][0]

    with company.serve() as portal, ThreadPoolExecutor(CLOCKS) as pool:
        terminals = [Terminal(portal.url, f"C{clock}") for clock in range(CLOCKS)]
        for turn in range(PUNCHES_EACH):
            for person in range(PEOPLE):
                moment = datetime(2025, 3, 3, 8) + timedelta(hours=12 * turn, seconds=person)
                terminals[person % CLOCKS].log.append(line(f"K{person}", moment))
        start = time.perf_counter()
        replays = [pool.submit(replay, terminal) for terminal in terminals]
        waits = clock_in_until(lambda: sum(each.sent for each in terminals) >= PUNCHES / 2, portal, tokens)
        portal.stop()
        acknowledged = sum(each.sent for each in terminals)
        survived = stored("clock")
        with company.serve(port=portal.port) as portal:
            waits += clock_in_until(lambda: all(each.done() for each in replays), portal, tokens)
            seconds = time.perf_counter() - start
    assert [each.exception() for each in replays] == [None] * CLOCKS

    distinct = "SELECT count(*) FROM (SELECT DISTINCT employee_id, time FROM attendance_punch WHERE source = 'clock') p"
    counts = stored("clock"), company.execute(distinct)[0][0], stored("portal")
    figure(
        f"{CLOCKS} clocks replay {PUNCHES:,} punches, with a kill -9 midway, on {database}",
        f"{counts[0]:,} stored in {seconds:.0f} s. {len(waits)} clock-ins meanwhile: "
        f"median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s",
        "None lost or doubled",
        counts[:2] == (PUNCHES, PUNCHES),
    )
    assert acknowledged <= survived < PUNCHES
    assert counts == (PUNCHES, PUNCHES, len(waits))
