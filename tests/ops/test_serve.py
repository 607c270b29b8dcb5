import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.companies import Company
from tests.support.processes import wait_until

pytestmark = pytest.mark.any_database


def printed(portal, pattern):
    return wait_until(lambda: re.search(pattern, portal.output))[1]


def test_it_starts_with_no_setting_and_offers_the_first_admin_link(tmp_path):
    with Company(tmp_path).serve() as portal:
        link = printed(portal, r"(http\S+first-admin\S+)")

        assert "Create the first administrator" in httpx.get(link).text
        assert f"Office Portal is at {portal.url}/" in portal.output
        assert "built-in interpreter" in portal.output


def test_it_shows_the_demos_password_at_each_start(tmp_path, empty_database):
    Company(tmp_path).start_from(empty_database)
    passwords = []
    for _start in range(2):
        with Company(tmp_path).serve("--demo") as portal:
            passwords.append(printed(portal, r"Password: (\w+)"))
            assert "first-admin" not in portal.output
    assert passwords[0] == passwords[1]


def test_it_leaves_a_real_company_alone_when_asked_for_the_demo(on_sqlite):
    with on_sqlite.serve("--demo") as portal:
        assert printed(portal, "(no demo was loaded)")
    assert len(on_sqlite.rows("company.Employee")) == 9


def test_it_asks_for_a_public_address_before_listening_elsewhere(tmp_path):
    outcome = Company(tmp_path).attempt("serve", "--host", "0.0.0.0")
    assert (outcome.returncode, "set PUBLIC_URL" in outcome.stderr) == (1, True)


def test_it_says_when_the_port_is_taken(portal, tmp_path):
    outcome = Company(tmp_path).attempt("serve", "--port", portal.port)
    assert (outcome.returncode, "Choose another --port" in outcome.stderr) == (1, True)


def test_it_starts_twice_at_once_on_an_empty_postgresql(tmp_path, postgres_url):
    company = Company(tmp_path, postgres_url)
    with ThreadPoolExecutor() as pool:
        starts = [pool.submit(company.serve) for _process in range(2)]
    for start in starts:
        if not start.exception():
            start.result().stop()
    assert [start.exception() for start in starts] == [None, None]
