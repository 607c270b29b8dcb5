from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.support.clients.load import Bookers
from tests.support.clients.mcp import Caller
from tests.support.processes import wait_until


def test_it_keeps_every_acknowledged_write_through_kill_9(company, tmp_path):
    codes = [f"K{number}" for number in range(600)]
    (tmp_path / "roster.csv").write_text("employeeId,name\n" + "".join(f"{code},{code}\n" for code in codes))
    company.run("import_file", tmp_path / "roster.csv")
    hr, clocked_in = company.bearer("hr"), []

    def clock_in(code):
        with suppress(httpx.TransportError):
            clocked_in.append(
                Caller(portal, headers=hr).call("clockIn", employeeId=code)["structuredContent"]["employeeId"]
            )

    with company.serve() as portal, Bookers(portal, hr) as bookers, ThreadPoolExecutor(8) as pool:
        clock_ins = pool.map(clock_in, codes)
        wait_until(lambda: len(clocked_in) >= 40)
        portal.stop()
        list(clock_ins)

    assert len(clocked_in) < len(codes)
    bookers.check(company, bookers.acknowledged)
    code_of = {row["pk"]: row["fields"]["code"] for row in company.rows("company.Employee")}
    assert {code_of[row["fields"]["employee"]] for row in company.rows("attendance.Punch")} >= set(clocked_in)
    with company.serve() as portal:
        assert Caller(portal, headers=hr).call("clockIn")["isError"] is False
