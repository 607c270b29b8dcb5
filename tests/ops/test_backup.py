import random
import sqlite3
from contextlib import closing

import httpx
import pytest

from tests.support.clients.load import Bookers
from tests.support.clients.mcp import Caller
from tests.support.companies import MAIN_QUESTION, Company


def test_it_restores_a_backup_taken_under_write_load(company, tmp_path):
    backup = tmp_path / "under-load"
    with company.serve() as portal, Bookers(portal, company.bearer("hr")) as bookers:
        before = dict(bookers.acknowledged)
        company.run("backup", backup)
        assert len(bookers.acknowledged) > len(before)

    company.run("restore", backup)

    bookers.check(company, before)
    assert backup.stat().st_mode & 0o777 == 0o600


def test_it_moves_a_company_to_postgresql_and_back(on_sqlite, postgres_url, tmp_path):
    hr = on_sqlite.bearer("hr")
    with on_sqlite.serve() as portal:
        httpx.post(f"{portal.url}/api/assistant/chat", json={"message": MAIN_QUESTION}, headers=hr, timeout=60)
        assert Caller(portal, headers=hr).call("closeMonth", month="2025-03")["isError"] is False
    content = bytes(range(256)) + random.Random(1).randbytes(300_000)
    on_sqlite.execute(
        "INSERT INTO attendance_attachment (request_id, name, content_type, size, added_at, content) SELECT MIN(id), "
        f"'病假条.jpg', 'image/jpeg', {len(content)}, '2025-03-03 01:00:00', x'{content.hex()}' FROM attendance_request"
    )
    moved, returned = Company(tmp_path / "moved", postgres_url), Company(tmp_path / "returned")

    for source, target in ((on_sqlite, moved), (moved, returned)):
        source.run("backup", tmp_path / "move")
        target.run("restore", tmp_path / "move")

    assert on_sqlite.rows() == moved.rows() == returned.rows()
    for each in (moved, returned):
        assert each.execute("SELECT name, content FROM attendance_attachment") == [("病假条.jpg", content)]
    with moved.serve() as portal:
        assert Caller(portal, headers=hr).call("clockIn")["isError"] is False


def test_it_keeps_what_a_restore_replaces(on_sqlite, demo_backup):
    on_sqlite.bearer("hr")
    on_sqlite.run("restore", demo_backup)
    assert on_sqlite.rows("accounts.Token") == []

    on_sqlite.run("restore", *(on_sqlite.home / "backups").glob("*-before-restore.sqlite3"))
    assert len(on_sqlite.rows("accounts.Token")) == 1


def test_it_restores_over_a_damaged_database(on_sqlite, demo_backup):
    (on_sqlite.home / "officeportal.sqlite3").write_bytes(b"damaged" * 1000)

    on_sqlite.run("restore", demo_backup)

    assert len(on_sqlite.rows("company.Employee")) == 9
    assert [path.read_bytes() for path in (on_sqlite.home / "backups").iterdir()] == [b"damaged" * 1000]


@pytest.mark.parametrize("length", [0, 10, 200_000])
def test_it_refuses_a_cut_backup_and_changes_nothing(on_sqlite, demo_backup, tmp_path, length):
    (tmp_path / "cut").write_bytes(demo_backup.read_bytes()[:length])

    outcome = on_sqlite.attempt("restore", tmp_path / "cut")

    assert (outcome.returncode, "is damaged or is not a backup" in outcome.stderr) == (1, True)
    assert (on_sqlite.home / "officeportal.sqlite3").read_bytes() == demo_backup.read_bytes()


def test_it_refuses_data_of_a_later_release(on_sqlite, tmp_path):
    database = on_sqlite.home / "officeportal.sqlite3"
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('company', '9999_x', '2030-01-01')"
        )

    assert "later release" in on_sqlite.attempt("serve", "--port", 0).stderr
    assert "later release" in Company(tmp_path / "other").attempt("restore", database).stderr


def test_it_backs_up_before_an_upgrade_and_upgrades_what_it_restores(on_sqlite, tmp_path):
    on_sqlite.run("migrate", "sessions", "zero")

    with on_sqlite.serve():
        [backup] = (on_sqlite.home / "backups").glob("*-before-upgrade.sqlite3")
    with closing(sqlite3.connect(backup)) as connection:
        assert connection.execute("SELECT name FROM sqlite_master WHERE name = 'django_session'").fetchall() == []

    restored = Company(tmp_path / "restored")
    restored.run("restore", backup)
    assert restored.rows("-e", "jobs") == on_sqlite.rows("-e", "jobs")
