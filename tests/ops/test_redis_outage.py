import signal
from types import SimpleNamespace
from uuid import uuid4

import pytest
import redis

from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import browser_for, hidden_fields, signed_in
from tests.support.companies import MAIN_QUESTION
from tests.support.processes import wait_until
from tests.support.stand_ins.mail_server import MailServer

pytestmark = pytest.mark.any_database

IMPORTS, FORGOTTEN = "/admin/imports/importrun/", "/accounts/password/forgotten/"
PUNCHES = "工号,打卡时间\nE10086,2024-03-04 09:00\n"


@pytest.fixture
def served(on_sqlite, redis_server):
    on_sqlite.execute("UPDATE auth_user SET email = username || '@example.com'")
    with MailServer() as mail:
        on_sqlite.settings |= {"REDIS_URL": redis_server.url, "RATE_LIMIT": "3", **mail.settings}
        with on_sqlite.serve() as portal:
            yield SimpleNamespace(company=on_sqlite, portal=portal, mail=mail, browser=browser_for(portal))


def ask_for_reset(browser, account):
    return browser.post(FORGOTTEN, data=hidden_fields(browser.get(FORGOTTEN)) | {"account": account}).status_code


def test_it_imports_and_resets_passwords_without_redis_and_keeps_its_limits(served, redis_server):
    hr, caller = signed_in(served.portal, "hr"), Caller(served.portal, headers=served.company.bearer("E10086"))
    assert (ask_for_reset(served.browser, "E10086"), caller.post("tools/list").status_code) == (302, 200)
    redis_server.stop()

    def post(address, **sent):
        ticket = str(uuid4())
        answer = hr.post(address, data=hidden_fields(hr.get(address)) | {"ticket": ticket, "confirm": "1"}, **sent)
        assert answer.status_code == 302
        assert hr.get(f"{IMPORTS}progress/{ticket}/").json().keys() == {"stage", "share"}
        return answer.headers["Location"]

    result = post(post(f"{IMPORTS}add/", files={"file": ("punches.csv", PUNCHES.encode())}))
    assert "The file was imported." in hr.get(result).text

    assert [ask_for_reset(served.browser, account) for account in ("E10086", "E10087", "E10087")] == [302] * 3
    wait_until(lambda: not served.company.execute("SELECT 1 FROM jobs_job WHERE status <> 'done'"))
    assert sorted(mail["To"] for mail in served.mail.received) == ["E10086@example.com", "E10087@example.com"]
    assert [caller.post("tools/list").status_code for _ in range(3)] == [200, 200, 429]

    chat = hr.post("/api/assistant/chat", json={"message": MAIN_QUESTION}, headers=served.company.bearer("hr"))
    assert chat.json()["toolCalls"][0]["result"]["workDays"] == 21

    health = hr.get("/healthz")
    assert (health.status_code, health.json()) == (503, {"status": "down", "database": "ok", "redis": "down"})
    redis_server.start()
    wait_until(lambda: hr.get("/healthz").is_success)
    assert Caller(served.portal, headers=served.company.bearer("hr")).post("tools/list").status_code == 200
    with redis.Redis.from_url(redis_server.url) as client:
        assert client.keys("*rate:user:*")


def test_it_waits_only_once_for_a_redis_that_hangs(served, redis_server):
    caller = Caller(served.portal, headers=served.company.bearer("E10086"))
    redis_server.process.send_signal(signal.SIGSTOP)
    try:
        assert [caller.post("tools/list").status_code for _ in range(4)] == [200, 200, 200, 429]
    finally:
        redis_server.process.send_signal(signal.SIGCONT)
    assert served.portal.output.count("Redis does not answer") == 1
