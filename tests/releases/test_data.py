"""Data stored with a release opens whole: its database in place, and its backup on either engine."""

import json

import pytest

from tests.releases.recordings import QUESTIONS, RELEASES, SECRET_KEY, unpacked
from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import signed_in
from tests.support.companies import Company
from tests.support.servers import load_postgres

pytestmark = pytest.mark.parametrize("release", RELEASES)


def lost(then, now, path=""):
    """Where today's value lacks something of the release's, or differs. It may hold more fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [fault for key in then for fault in lost(then[key], now.get(key, "(missing)"), f"{path}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [fault for at, each in enumerate(then) for fault in lost(each, now[at], f"{path}[{at}]")]
    return [] if then == now else [(path, then, now)]


def by_key(rows):
    return {f"{row['model']} {row['pk']}": row["fields"] for row in rows}


def check_opens_whole(company, recording):
    with company.serve() as portal:
        assert lost(by_key(recording["rows"]), by_key(company.rows())) == []

        hr = Caller(portal, headers=recording["token"])
        answers = [hr.call(tool, **arguments)["structuredContent"] for tool, arguments in QUESTIONS]
        expected = json.loads(json.dumps(recording["answers"]).replace(recording["url"], portal.url))
        assert lost(expected, answers) == []
        closed = hr.call("attendanceReport", month="2025-03")["structuredContent"]
        assert (closed["closed"], closed["totals"]["workedHours"], closed["items"][0]["fullAttendance"]) == (
            True,
            None,
            None,
        )
        chat = signed_in(portal, "hr").get(f"/chat/{recording['conversation']}/")
        assert (chat.status_code, "E10086" in chat.text, "A101" in chat.text) == (200, True, True)

        # New rows get keys of their own, and the new tables are there.
        hr.call("submitRequest", employeeId="E10086", type="sick", start="2025-05-06")["structuredContent"]
        assert (
            "#" in signed_in(portal, "E10002").get("/notifications/").text.partition('class="notification unread"')[2]
        )


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgresql)])
def engine(request):
    return request.param


@pytest.fixture
def company(tmp_path, request, engine):
    url = request.getfixturevalue("postgres_url") if engine == "postgresql" else ""
    # Pruning would delete the recording's conversation and log once they are half a year old.
    return Company(tmp_path, url, SECRET_KEY=SECRET_KEY, CALL_LOG_DAYS="0", CONVERSATION_DAYS="0")


def test_it_upgrades_a_database_in_place(release, engine, company):
    database = unpacked(release, f"{engine}.database")
    if engine == "sqlite":
        (company.home / "officeportal.sqlite3").write_bytes(database)
    else:
        load_postgres(company.settings["DATABASE_URL"], database)

    check_opens_whole(company, json.loads(unpacked(release, f"{engine}.json")))


@pytest.mark.parametrize("made_on", ["sqlite", "postgresql"])
def test_it_restores_a_backup(release, made_on, company):
    (company.home / "old.backup").write_bytes(unpacked(release, f"{made_on}.backup"))

    company.run("restore", company.home / "old.backup")

    check_opens_whole(company, json.loads(unpacked(release, f"{made_on}.json")))


def test_it_keeps_what_a_releases_closed_month_and_balances_show_through_later_edits(release, engine, company):
    recording = json.loads(unpacked(release, f"{engine}.json"))
    (company.home / "old.backup").write_bytes(unpacked(release, f"{engine}.backup"))
    (company.home / "roster.csv").write_text("employeeId,name,department,priorYears\nE10086,改名,新部门,20\n")
    company.run("restore", company.home / "old.backup")
    company.run("import_file", company.home / "roster.csv")
    company.execute("UPDATE attendance_leavetype SET name_en = code, name_zh = code")

    with company.serve() as portal:
        hr = Caller(portal, headers=recording["token"])
        answers = [hr.call(tool, **arguments)["structuredContent"] for tool, arguments in QUESTIONS]

    expected = json.loads(json.dumps(recording["answers"]).replace(recording["url"], portal.url))
    assert lost(expected[:2], answers[:2]) == []
    assert [each["left"] for each in answers[5]["items"]] == [each["left"] for each in expected[5]["items"]]
