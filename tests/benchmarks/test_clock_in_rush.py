import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clients.mcp import Caller
from tests.support.companies import Company

PEOPLE, AT_ONCE = 2000, 100
ISSUE_TOKENS = """
from django.contrib.auth.models import User
from officeportal.accounts.tokens import issue_token
print(*map(issue_token, User.objects.all()))
"""


def company_with_tokens(database, folder, request, people):
    company = Company(folder, request.getfixturevalue("postgres_server").url if database == "PostgreSQL" else "")
    (folder / "roster.csv").write_text("employeeId,name\n" + "".join(f"K{n},K{n}\n" for n in range(people)))
    company.run("migrate")
    company.run("import_file", folder / "roster.csv")
    return company, company.run("shell", "--no-imports", "--command", ISSUE_TOKENS).split()


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_it_stores_a_morning_rush(database, tmp_path, request, figure):
    company, tokens = company_with_tokens(database, tmp_path, request, PEOPLE)

    with company.serve() as portal, ThreadPoolExecutor(AT_ONCE) as pool:
        callers = [Caller(portal, headers={"Authorization": f"Bearer {token}"}) for token in tokens]
        start = time.perf_counter()
        failed = sum(result["isError"] for result in pool.map(lambda caller: caller.call("clockIn"), callers))
        seconds = time.perf_counter() - start

    stored = len(company.rows("attendance.Punch"))
    figure(
        f"{PEOPLE:,} people clock in, {AT_ONCE} at a time, on {database}",
        f"{stored:,} stored and {failed} refused, in {seconds:.0f} s",
        "All stored",
        stored == PEOPLE,
    )
    assert (stored, failed) == (PEOPLE, 0)
