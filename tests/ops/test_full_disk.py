"""No disk is filled: a process is given a limit on the size of its files, or the database one on its own."""

import resource
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from tests.support.clients.mcp import Caller, text_of
from tests.support.clients.oauth import browser_for, hidden_fields, signed_in
from tests.support.companies import MAIN_QUESTION, Company
from tests.support.processes import wait_until
from tests.support.stand_ins.model_server import ModelServer, says

FULL = "disk is full"
LIMITED = """
import resource

from tests.support.server_settings import *

resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, resource.RLIM_INFINITY))
"""
FULL_ONCE_MOVED = """
import resource
import sys

from tests.support.server_settings import *

LIMIT = (100_000, resource.RLIM_INFINITY)
sys.addaudithook(lambda event, arguments: event == "shutil.move" and resource.setrlimit(resource.RLIMIT_FSIZE, LIMIT))
"""
CAPPED = """
from tests.support.server_settings import *

# It cannot go below the file's present size.
DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA max_page_count=1"
"""
REFUSE = """
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'could not extend file: No space left on device' USING ERRCODE = '{code}', HINT = 'Check free space.';
END $$
"""


def with_settings(company, source):
    (company.home / "cramped.py").write_text(source)
    more = {"PYTHONPATH": str(company.home), "DJANGO_SETTINGS_MODULE": "cramped", "PYTHONDONTWRITEBYTECODE": "1"}
    cramped = Company(company.home)
    cramped.settings = company.settings | more
    return cramped


def refuse_writes(company, *tables, code="disk_full"):
    company.execute(REFUSE.format(code=code))
    for table in tables:
        company.execute(f"CREATE TRIGGER refuse BEFORE INSERT OR UPDATE ON {table} EXECUTE FUNCTION refuse()")


def files_of(company):
    found = {str(path.relative_to(company.home)) for path in company.home.rglob("*")}
    return {name for name in found if not name.startswith(("cramped", "__pycache__", "officeportal.sqlite3"))} - {
        "backups"
    }


def only_line(outcome):
    assert outcome.returncode == 1
    [line] = outcome.stderr.splitlines()
    return line


@contextmanager
def no_room(company, portal):
    if company.settings["DATABASE_URL"]:
        refuse_writes(company, "attendance_punch", "assistant_conversation", "company_department")
        yield
        return
    # Above the size of the server's log, and below that of the database's.
    resource.prlimit(portal.process.pid, resource.RLIMIT_FSIZE, (64_000, resource.RLIM_INFINITY))
    yield
    resource.prlimit(portal.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


def test_it_names_a_full_disk_on_every_way_in(company):
    headers, address = company.bearer("hr"), "/admin/company/department/add/"
    with company.serve() as portal:
        hr, caller = signed_in(portal, "admin"), Caller(portal, headers=headers)
        form = hidden_fields(hr.get(address)) | {"name": "New"}
        for _ in range(3):
            hr.post("/api/assistant/chat", json={"message": MAIN_QUESTION}, headers=headers).raise_for_status()

        with no_room(company, portal):
            page, fragment = (hr.post(address, data=form, headers=each) for each in ({}, {"HX-Request": "true"}))
            chat = hr.post("/api/assistant/chat", json={"message": MAIN_QUESTION}, headers=headers)
            tool, health = caller.call("clockIn"), hr.get("/healthz")
            cookies = "; ".join(f"{name}={value}" for name, value in hr.cookies.items())
            url = f"{portal.url.replace('http', 'ws')}/ws/assistant/"
            with connect(url, origin=portal.url, additional_headers={"Cookie": cookies}, proxy=None) as socket:
                socket.send('{"type": "say", "message": "Hello"}')
                frame = socket.recv(60)

    assert [(each.status_code, FULL in each.text) for each in (page, fragment, chat)] == [(503, True)] * 3
    assert fragment.headers["Content-Type"].startswith("text/plain")
    assert (tool["isError"], FULL in text_of(tool), FULL in frame) == (True, True, True)
    assert (health.status_code, health.json()) == (503, {"status": "down", "database": "ok", "disk": "full"})
    assert "does not answer" not in portal.output


@pytest.mark.any_database
def test_it_names_a_full_disk_to_an_upload_and_recovers(on_sqlite):
    with on_sqlite.serve() as portal:
        hr = signed_in(portal, "hr")
        with no_room(on_sqlite, portal):
            answer = hr.post("/admin/imports/importrun/add/", files={"file": b"x" * 200_000})

        assert (answer.status_code, FULL in answer.text, hr.get("/healthz").status_code) == (503, True, 200)


@pytest.mark.any_database
def test_it_names_a_full_disk_to_an_upload_under_another_server(on_sqlite):
    script = """
import asyncio, httpx
from officeportal.asgi import application
answer = asyncio.run(httpx.AsyncClient(transport=httpx.ASGITransport(application)).post(
    "http://localhost/admin/imports/importrun/add/", content=bytes(3_000_000)
))
print(answer.status_code, answer.text)
"""
    output = with_settings(on_sqlite, LIMITED.format(size=100_000)).run("shell", "-v0", "-c", script)
    assert output.startswith("503 The server's disk is full")


@pytest.mark.any_database
def test_it_names_a_full_disk_that_ends_a_turn(on_sqlite):
    with ModelServer(otherwise=says("Long. " * 50_000)) as model:
        on_sqlite.settings |= model.settings
        headers = on_sqlite.bearer("hr")
        on_sqlite.execute("VACUUM")
        with with_settings(on_sqlite, CAPPED).serve() as portal:
            answer = browser_for(portal).post("/api/assistant/chat", json={"message": "Hello"}, headers=headers)
    assert (len(model.requests), FULL in answer.json()["detail"]) == (1, True)


@pytest.mark.any_database
def test_it_names_a_full_disk_to_a_command(tmp_path, empty_database):
    company = Company(tmp_path).start_from(empty_database)
    line = only_line(with_settings(company, CAPPED).attempt("load_demo", "--employees", 9))
    assert line.startswith("The server's disk is full")


@pytest.mark.any_database
def test_it_names_a_full_disk_as_the_cause_of_a_failed_job(on_sqlite):
    on_sqlite.settings["BACKUP_DAYS"] = "3"
    before = files_of(on_sqlite)
    size = (on_sqlite.home / "officeportal.sqlite3").stat().st_size - 50_000
    with with_settings(on_sqlite, LIMITED.format(size=size)).serve() as portal:
        [(cause,)] = wait_until(lambda: on_sqlite.execute("SELECT cause FROM jobs_job WHERE cause <> ''"))
    assert (FULL in cause, "Traceback" in portal.output) == (True, False)
    assert files_of(on_sqlite) == before


def test_it_leaves_the_last_backup_and_nothing_else_when_one_fails(company):
    company.run("backup", company.home / "last")
    before, content = files_of(company), (company.home / "last").read_bytes()

    line = only_line(with_settings(company, LIMITED.format(size=200_000)).attempt("backup", company.home / "last"))

    assert f"The backup could not be written to {company.home / 'last'}" in line
    assert FULL in line
    assert (files_of(company), (company.home / "last").read_bytes()) == (before, content)


@pytest.fixture
def larger_backup(tmp_path, demo_backup):
    """It fits under a limit that the database's own log of writing it goes over."""
    company = Company(tmp_path / "larger").start_from(demo_backup)
    company.execute("CREATE TABLE padding AS SELECT zeroblob(200000) AS filler")
    return company.home / "officeportal.sqlite3"


@pytest.mark.any_database
@pytest.mark.parametrize("short_by", [0, 100_000], ids=["at the last step", "at the first"])
def test_it_leaves_nothing_behind_when_a_restore_fails(on_sqlite, larger_backup, short_by):
    on_sqlite.bearer("hr")
    before = files_of(on_sqlite)
    cramped = with_settings(on_sqlite, LIMITED.format(size=larger_backup.stat().st_size - short_by))

    line = only_line(cramped.attempt("restore", larger_backup))

    assert (FULL in line, line.endswith("Nothing changed.")) == (True, True)
    assert files_of(on_sqlite) == before
    assert on_sqlite.execute("SELECT count(*) FROM accounts_token") == [(1,)]


@pytest.mark.any_database
def test_it_puts_a_damaged_database_back_when_a_restore_fails(on_sqlite, demo_backup):
    database = on_sqlite.home / "officeportal.sqlite3"
    database.write_bytes(b"damaged" * 1000)
    before = files_of(on_sqlite)

    line = only_line(with_settings(on_sqlite, FULL_ONCE_MOVED).attempt("restore", demo_backup))

    assert (FULL in line, files_of(on_sqlite), database.read_bytes()) == (True, before, b"damaged" * 1000)


@pytest.mark.postgresql
def test_it_keeps_no_copy_when_postgresql_refuses_a_restore(on_postgresql, demo_backup):
    refuse_writes(on_postgresql, "attendance_punch")

    line = only_line(on_postgresql.attempt("restore", demo_backup))

    assert (FULL in line, line.endswith("Nothing changed."), files_of(on_postgresql)) == (True, True, set())
    assert on_postgresql.execute("SELECT count(*) FROM company_employee") == [(9,)]


@pytest.mark.postgresql
@pytest.mark.parametrize("change", ["upgraded", "unknown"])
def test_it_keeps_the_copy_if_a_failed_restore_may_have_changed_something(on_postgresql, demo_backup, change):
    if change == "upgraded":
        on_postgresql.run("migrate", "sessions", "zero")
    refuse_writes(on_postgresql, "attendance_punch", code="disk_full" if change == "upgraded" else "connection_failure")

    line = only_line(on_postgresql.attempt("restore", demo_backup))

    [kept] = (on_postgresql.home / "backups").iterdir()
    assert line.endswith(f"is kept in {kept}.")


@pytest.mark.any_database
def test_it_piles_up_no_copies_while_an_upgrade_keeps_failing(on_sqlite):
    on_sqlite.execute("DELETE FROM django_migrations WHERE app = 'sessions'")
    before = files_of(on_sqlite)

    assert "already exists" in only_line(on_sqlite.attempt("serve", "--port", 0))
    assert files_of(on_sqlite) == before
