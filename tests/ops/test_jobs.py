"""Jobs as `serve` runs them, against a real mail server."""

import os
import re
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import browser_for, hidden_fields, signed_in
from tests.support.forking import ForkedPython
from tests.support.needs import ROOT
from tests.support.processes import portal_environment, wait_until
from tests.support.stand_ins.mail_server import MailServer


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server


def with_mail(company, mail):
    company.settings |= mail.settings
    company.execute("UPDATE auth_user SET email = username || '@example.com'")
    return company


def ask_for_leave(portal, headers, day):
    Caller(portal, headers=headers).call("submitRequest", type="sick", start=f"2025-05-{day}")["structuredContent"]


def statuses(company, name):
    return [status for (status,) in company.execute(f"SELECT status FROM jobs_job WHERE name = '{name}'")]


def test_it_answers_and_stops_while_the_mail_server_hangs_and_loses_no_mail(on_sqlite, mail):
    company, mail.is_hanging = with_mail(on_sqlite, mail), True
    with company.serve(cold=True) as portal:
        browser, address = browser_for(portal), "/accounts/password/forgotten/"
        for account in ("E10086", "E10087"):
            assert browser.post(address, data=hidden_fields(browser.get(address)) | {"account": account}).is_redirect
        wait_until(lambda: mail.attempts)
        portal.process.send_signal(signal.SIGTERM)
        assert portal.process.wait(90) == 0
    # Had the answers or the exit waited for the mail server, that attempt would have timed out first.
    assert sorted(statuses(company, "mail-password-link")) == ["running", "waiting"]

    mail.is_hanging = False
    with company.serve():
        wait_until(lambda: statuses(company, "mail-password-link") == ["done"] * 2)
    assert sorted(message["To"] for message in mail.received) == ["E10086@example.com", "E10087@example.com"]
    token = re.search(r"/password/set/\w+/([\w-]+)/", mail.received[0].get_content())[1]
    assert token not in str(company.execute("SELECT * FROM jobs_job")) + portal.output


def test_it_sends_each_mail_once_from_two_processes_of_which_one_is_killed(company, mail):
    company, mail.is_hanging = with_mail(company, mail), True
    zhang, days = company.bearer("E10086"), range(12, 17)
    with company.serve() as doomed:
        for day in days:
            ask_for_leave(doomed, zhang, day)
        wait_until(lambda: mail.attempts == 1)
        with company.serve():
            wait_until(lambda: mail.attempts == 2)
            doomed.stop()
            mail.is_hanging = False
            wait_until(lambda: statuses(company, "mail-notification") == ["done"] * len(days))

    assert {message["To"] for message in mail.received} == {"E10002@example.com"}
    assert sorted(re.search(r"2025-05-(\d+)", each.get_content())[1] for each in mail.received) == [*map(str, days)]


def test_it_runs_jobs_without_serve_and_keeps_the_mail_servers_refusal(on_sqlite, mail, tmp_path):
    company, mail.refusal = with_mail(on_sqlite, mail), "550 No such mailbox"
    company.run("shell", "-c", "from officeportal.accounts.password_links import send_reset; send_reset('E10086')")
    log, environment = tmp_path / "log", portal_environment(**company.settings)

    worker = ForkedPython([ROOT / "manage.py", "run_jobs"], env=environment, stdout=log, stderr=log)
    try:
        [(cause,)] = wait_until(lambda: company.execute("SELECT cause FROM jobs_job WHERE status = 'retrying'"))
    finally:
        worker.send_signal(signal.SIGTERM)

    assert re.match("E10086@example.com: .*550.*No such mailbox", cause)
    assert (worker.wait(90), "example.com" in log.read_text()) == (0, False)


def test_it_backs_up_once_after_downtime_and_keeps_the_newest(company):
    company.settings["BACKUP_DAYS"] = "2"
    folder = company.home / "backups"
    (folder / "unfinished-backup-x").mkdir(parents=True)
    os.utime(folder / "unfinished-backup-x", (0, 0))
    kept = ["20200101-030000-000000-before-upgrade.sqlite3", "20200103-030000-000000-nightly.sqlite3"]
    for name in [*kept, "20200102-030000-000000-nightly.sqlite3"]:
        (folder / name).touch()
    company.execute("INSERT INTO jobs_jobschedule (name, due_at, result) VALUES ('backup', '2020-01-04 03:00:00', '')")

    with company.serve() as portal, company.serve():
        wait_until(lambda: statuses(company, "backup") == statuses(company, "prune") == ["done"])
        *old, new = sorted(folder.iterdir())
        page = signed_in(portal, "hr").get("/admin/").text

    assert ([path.name for path in old], statuses(company, "backup")) == (kept, ["done"])
    assert ("Last good backup" in page, str(new) in page) == (True, True)
    with closing(sqlite3.connect(new)) as backup:
        assert backup.execute("SELECT COUNT(*) FROM company_employee").fetchall() == [(9,)]


def test_it_shows_a_failed_backup_and_forgets_it_once_one_works(on_sqlite):
    on_sqlite.settings["BACKUP_DAYS"] = "14"
    (on_sqlite.home / "backups").touch()
    with on_sqlite.serve() as portal:
        wait_until(lambda: statuses(on_sqlite, "backup") == ["retrying"])
        browser = signed_in(portal, "hr")
        assert "No nightly backup has been made yet." in browser.get("/admin/").text
        assert "FileExistsError" in browser.get("/admin/jobs/job/").text

        on_sqlite.execute("UPDATE jobs_job SET status = 'failed', finished_at = created_at WHERE name = 'backup'")
        (on_sqlite.home / "backups").unlink()
        on_sqlite.execute("UPDATE jobs_jobschedule SET due_at = '2020-01-04 03:00:00'")
        wait_until(lambda: statuses(on_sqlite, "backup") == ["done"])
