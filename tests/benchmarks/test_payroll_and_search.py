"""At a company of 3,000: the workbook against its report, and the admin's search among a year's punches."""

import time

import httpx
import pytest

from tests.benchmarks.test_mixed_load import PEOPLE, SET_UP, Person
from tests.support.companies import Company

EARLIER_MONTHS = {
    "SQLite": "DATETIME(time, '-{days} days')",
    "PostgreSQL": "time - INTERVAL '{days} days'",
}


def best_seconds(work):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        assert work()
        times.append(time.perf_counter() - start)
    return min(times)


@pytest.mark.parametrize("database", EARLIER_MONTHS)
def test_it_downloads_the_workbook_and_searches_punches(database, tmp_path, request, figure):
    company = Company(tmp_path, request.getfixturevalue("postgres_server").url if database == "PostgreSQL" else "")
    company.run("migrate")
    login = company.run("shell", "-v0", "-c", SET_UP.format(people=PEOPLE, callers=0))
    for days in range(35, 12 * 35, 35):
        company.execute(
            "INSERT INTO attendance_punch (employee_id, time, source) SELECT employee_id, "
            f"{EARLIER_MONTHS[database].format(days=days)}, source FROM attendance_punch WHERE time > '2026-03-01'"
        )
    [(punches,)] = company.execute("SELECT COUNT(*) FROM attendance_punch")
    if database == "PostgreSQL":
        company.execute("ANALYZE")

    with company.serve() as portal, httpx.Client(base_url=portal.url, timeout=600) as http:
        boss = Person(http, login)
        report = best_seconds(lambda: boss.call("attendanceReport", month="2026-03"))
        workbook = best_seconds(lambda: boss.open("/attendance/report.xlsx?month=2026-03"))
        searches = [
            best_seconds(lambda words=words: boss.open(f"/admin/attendance/punch/?q={words}"))
            for words in ("B2345", "nobody", "B2", "B")
        ]

    ratio = workbook / report
    figure(
        f"The payroll workbook for {PEOPLE:,} people, on {database}",
        f"{workbook:.1f} s, {ratio:.1f} × its report",
        "≤ 8 ×",
        ratio <= 8,
    )
    figure(
        f"The admin's search among {punches:,} punches: one person, nobody, a third, everyone",
        ", ".join(f"{seconds:.2f} s" for seconds in searches),
        "< 1 s",
        max(searches) < 1,
    )
