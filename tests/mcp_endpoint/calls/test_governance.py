"""The call log, its retention, and switching a tool off."""

from datetime import timedelta
from io import StringIO

import httpx
import time_machine
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone
from oauth2_provider.models import Application

from assistant.models import Conversation
from mcp_endpoint.models import ToolCall, ToolSwitch
from tests.support.clients.mcp import MODERN, Caller, logged_calls, message, text_of
from tests.support.clients.oauth import App, register

TRACE = "0af7651916cd43dd8448eb211c80319c"


def sign_in(client, user):
    client.force_login(user, "officeportal.accounts.backends.EmployeeBackend")
    return client


def test_it_logs_who_called_what_with_refusals(portal, people):
    caller = Caller(portal, people.li, version=MODERN, name="audited", read_only=True)
    traced = {"traceparent": f"00-{TRACE}-b7ad6b7169203331-01"}
    caller.result("tools/call", {"name": "findEmployees", "arguments": {"query": "张三"}, "_meta": traced})
    caller.call("checkAttendance", employeeId="E10086")
    caller.call("findEmployees", query="\0" + "a" * 9000)
    caller.call("clockIn")
    caller.post("tools/call", {"name": "nothing"})
    caller.result("resources/read", {"uri": "office://rooms"})
    first, *_others = entries = logged_calls("audited", 6)
    assert [(entry.tool, entry.outcome) for entry in entries] == [
        ("findEmployees", "ok"),
        ("checkAttendance", "forbidden"),
        ("findEmployees", "refused"),
        ("clockIn", "forbidden"),
        ("nothing", "refused"),
        ("resources/read", "ok"),
    ]
    assert (first.username, first.client, first.address) == ("E10087", "token audited (tests 1)", "127.0.0.1")
    assert (first.arguments, first.trace_id) == ('{"query": "张三"}', TRACE)
    assert f"trace={TRACE} findEmployees by E10087" in portal.output


def test_it_keeps_a_crash_from_the_caller_and_gives_them_its_trace(strict_portal, people):
    result = Caller(strict_portal, people.hr, name="crashing").call("crash", note="planted")
    (entry,) = logged_calls("crashing", 1)
    assert (result["isError"], entry.outcome, entry.trace_id in text_of(result)) == (True, "failed", True)
    assert ("an inner detail" in text_of(result), "an inner detail" in strict_portal.output) == (False, True)


def test_it_logs_a_write_whose_caller_hung_up(strict_portal, people):
    caller = Caller(strict_portal, people.hr, name="impatient")
    headers, body = message("tools/call", {"name": "crawl", "_meta": {"progressToken": 1}}, MODERN)
    with httpx.stream("POST", caller.url, json=body, headers=headers | caller.headers, timeout=60) as response:
        assert response.status_code == 200
    assert [entry.outcome for entry in logged_calls("impatient", 1)] == ["ok"]


def test_it_answers_a_read_while_the_log_cannot_be_written_and_stores_it_later(portal, people):
    caller = Caller(portal, people.li, name="patient")
    # On SQLite a transaction holds the one write lock.
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"LOCK TABLE {ToolCall._meta.db_table}")
        assert caller.call("findEmployees", query="张三")["structuredContent"]["total"] == 1
    assert len(logged_calls("patient", 1)) == 1


def test_it_shows_the_log_and_the_switches_to_superusers_only_and_lets_nobody_edit_the_log(client, people):
    entry = ToolCall.objects.create(time=timezone.now(), arguments='{"reason": "planted"}', milliseconds=1)
    pages = ["/admin/mcp_endpoint/toolcall/", f"/admin/mcp_endpoint/toolcall/{entry.pk}/change/"]
    switches = "/admin/mcp_endpoint/toolswitch/"
    assert [sign_in(client, people.hr).get(page).status_code for page in (*pages, switches)] == [403] * 3
    assert ["planted" in sign_in(client, people.admin).get(page).text for page in pages] == [True, True]
    assert [client.post(f"{pages[0]}{entry.pk}/{verb}/").status_code for verb in ("change", "delete")] == [403, 403]


def test_it_takes_a_tool_that_an_admin_switched_off_from_every_way_in(client, portal, people):
    name = "attendanceReport"
    caller, page = Caller(portal, people.hr), f"/admin/mcp_endpoint/toolswitch/{name}/change/"
    assert sign_in(client, people.admin).post(page, {}).status_code == 302
    assert (name in caller.tool_names(), "switched attendanceReport off" in text_of(caller.call(name))) == (False, True)
    assert "error" in caller.post("resources/read", {"uri": "office://attendance/reports/2025-03"}).json()
    client.post(page, {"enabled": "on"})
    assert (name in caller.tool_names(), ToolSwitch.history.first().history_user) == (True, people.admin)


def test_it_prunes_what_is_past_its_retention_period(people, settings):
    def prune(**days):
        for name, value in days.items():
            setattr(settings, name, value)
        call_command("prune", stdout=StringIO())
        return [model.objects.filter(**own).count() for model, own in kept.items()]

    kept = {ToolCall: {"tool": "kept"}, Conversation: {}}
    for age in (10, 100, 200):
        with time_machine.travel(timezone.now() - timedelta(age)):
            ToolCall.objects.create(time=timezone.now(), tool="kept", milliseconds=1)
            Conversation.objects.create(user=people.li)
    assert prune(CALL_LOG_DAYS=0, CONVERSATION_DAYS=10**12) == [3, 3]
    assert prune(CALL_LOG_DAYS=180, CONVERSATION_DAYS=30) == [2, 1]


def test_it_prunes_old_apps_that_nobody_is_connected_to(portal, people):
    App(portal, people.li, client_name="In use").connect()
    register(portal, client_name="Abandoned")
    Application.objects.update(created=timezone.now() - timedelta(200))
    register(portal, client_name="New")
    call_command("prune", stdout=StringIO())
    assert set(Application.objects.values_list("name", flat=True)) == {"In use", "New"}
