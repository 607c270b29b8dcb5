"""The API as docs/api.md gives it."""

import json
import re
import subprocess
import sys
import threading
from uuid import uuid4

import httpx
import pytest
from django.test import Client

from assistant.models import Conversation
from tests.support.clients.chatting import Chat, a_booking, begin, ran
from tests.support.clients.mcp import bearer
from tests.support.stand_ins.model_server import calls, fails, says

CHAT = "/api/assistant/chat"
ANSWER_FIELDS = {"response", "conversationId", "toolCalls", "pending", "suggestions", "usage"}


def post(chat, body, path=CHAT, content_type="application/json"):
    return Client().post(path, body, content_type=content_type, headers=chat.headers)


@pytest.mark.parametrize("path", [CHAT, f"{CHAT}/"])
def test_it_answers_a_bare_message_with_no_model_set(chat, path):
    answer = post(chat, "\ufeff" + '{"message": "帮我查下 E10086 2025-03 的考勤"}', path).json()

    [call] = answer["toolCalls"]
    assert set(answer) == ANSWER_FIELDS
    assert (call["name"], call["result"]["workDays"], call["isError"]) == ("checkAttendance", 21, False)
    assert "张三" in answer["response"]


@pytest.mark.parametrize("message", ["帮我查下 E10086 2025-03 的考勤", "Show the attendance of 张三 for 2025-03"])
def test_it_keeps_a_colleagues_attendance_from_an_employee(people, message):
    response = Chat(people.li).send(message)

    assert ran(response.json())[-1] == ("checkAttendance", True)
    assert "workDays" not in response.text


def test_it_gives_a_pending_action_and_its_outcome_in_one_shape(chat, model):
    model.script(calls("bookMeetingRoom", **a_booking()), says("Booked."))

    asked = chat.say("Book")
    settled = chat.settle(asked).json()

    assert set(asked) == set(settled) == ANSWER_FIELDS
    assert set(asked["pending"]) == {"id", "summary", "calls", "expiresAt"}
    assert settled["conversationId"] == asked["conversationId"]
    assert set(chat.settle(asked).json()) == {"detail"}


@pytest.mark.parametrize(("last", "status", "cause"), [(fails(401), 502, "LLM_API_KEY"), (says(600), 504, "timed out")])
def test_it_reports_a_failed_model_with_what_had_run(chat, model, settings, last, status, cause):
    def then_fail(request):
        settings.LLM_TIMEOUT = 2
        return calls("bookMeetingRoom", **a_booking())

    model.script(then_fail, last, says("Back."))

    response = chat.send("Book", autoConfirm=True)

    failure = response.json()
    assert (response.status_code, set(failure)) == (status, ANSWER_FIELDS | {"detail"})
    assert cause in failure["detail"]
    assert "Already done: Book a meeting room" in failure["detail"]
    assert failure["toolCalls"][0]["result"]["roomId"] == "A301"
    settings.LLM_TIMEOUT = 120
    assert chat.say("And now?")["response"] == "Back."


def test_it_runs_one_turn_at_a_time_in_a_conversation(people, chat, model):
    model.script(says("One", gate := threading.Event()), says("Two"))
    turn = begin(people.zhang, "First")
    turn.until("text")
    chat.conversation_id = str(turn.conversation_id)

    assert chat.send("Second").status_code == 409
    gate.set()
    turn.end()
    assert chat.say("Second")["response"] == "Two"


def test_it_names_the_cause_of_bad_input_and_stores_nothing(chat):
    cases = [
        ("", 400, "message"),
        ("{}", 400, "message"),
        ('{"message": ""}', 400, "message"),
        ('{"message": " \\u3000\\n"}', 400, "message"),
        ('{"message": null}', 400, "message"),
        ('{"message": 7}', 400, "message"),
        ('{"message": ["hi"]}', 400, "message"),
        ('{"message": "a\\u0000"}', 400, "message"),
        (json.dumps({"message": "长" * 8001}), 400, "8000"),
        (json.dumps({"message": "x" * 300_000}), 413, "256 KiB"),
        ('{"message": "hi"', 400, "not valid JSON"),
        ('{"message": "\\ud800"}', 400, "not valid JSON"),
        ('{"message": "你好"}'.encode("gbk"), 400, "not valid JSON"),
        ("[" * 100_000, 400, "not valid JSON"),
        ('["hi"]', 400, "JSON object"),
        ("null", 400, "JSON object"),
        ('{"message": "hi", "autoConfirm": "maybe"}', 400, "autoConfirm"),
        ('{"message": "hi", "conversationId": {}}', 400, "conversationId"),
        ('{"message": "hi", "conversationId": "7"}', 404, "no such conversation"),
        (json.dumps({"message": "hi", "conversationId": str(uuid4())}), 404, "no such conversation"),
    ]
    for body, status, cause in cases:
        response = post(chat, body)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), (body[:50], response.text)

    assert post(chat, '{"message": "hi"}', content_type="application/x-www-form-urlencoded").status_code == 415
    assert not Conversation.objects.exists()


def test_it_leaves_an_action_waiting_after_an_unclear_decision(chat, model):
    model.script(calls("bookMeetingRoom", **a_booking()), says("Booked."))
    asked = chat.say("Book")

    for body in ({}, {"approve": None}, {"approve": "maybe"}, {"approved": True}):
        assert chat.request("POST", f"actions/{asked['pending']['id']}", body).status_code == 400
    for unknown in (uuid4(), "7", "%00"):
        assert chat.request("POST", f"actions/{unknown}", {"approve": True}).status_code == 404
    assert chat.settle(asked).status_code == 200


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_it_asks_for_a_token(people, headers):
    response = Client().post(CHAT, {"message": "hi"}, content_type="application/json", headers=headers)

    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_it_takes_a_session_only_with_its_csrf_token(people):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(people.zhang, "officeportal.accounts.backends.EmployeeBackend")
    browser.get("/")

    def status(**headers):
        return browser.post(CHAT, {"message": "hi"}, content_type="application/json", headers=headers).status_code

    assert [status(), status(x_csrftoken=browser.cookies["csrftoken"].value)] == [403, 200]


def test_it_counts_a_turn_as_one_request(chat, settings):
    settings.RATE_LIMIT = 2

    first, second, third = (chat.send("Show my attendance") for _ in range(3))

    assert (ran(first.json()), ran(second.json())) == ([("checkAttendance", False)],) * 2
    assert (third.status_code, 0 < int(third["Retry-After"]) <= 60) == (429, True)


def test_it_lists_reads_renames_and_deletes_conversations(chat, model):
    model.script(calls("findEmployees"), says("Five people."), says("Hello."))
    first = chat.say("Who works\nhere?")
    chat.say("Hi", conversationId=None)
    route = f"conversations/{first['conversationId']}"

    def titles(query=""):
        page = chat.request("GET", f"conversations{query}").json()
        return [item["title"] for item in page["items"]], page["total"]

    assert titles() == (["Hi", "Who works here?"], 2)
    assert titles("?limit=1&offset=1") == (["Who works here?"], 2)
    assert titles("?query=five") == (["Who works here?"], 1)
    [turn] = chat.request("GET", route).json()["turns"]
    more = {"message": "Who works\nhere?", "status": "answered", "action": None, "startedAt": turn["startedAt"]}
    assert turn == first | more
    assert chat.request("PATCH", route, {"title": "Staff"}).json()["title"] == "Staff"
    assert titles() == (["Hi", "Staff"], 2)
    assert chat.request("DELETE", route).status_code == 204
    assert titles() == (["Hi"], 1)


def test_it_keeps_a_conversation_to_its_person(people, chat):
    conversation_id = chat.say("Hello")["conversationId"]
    route = f"conversations/{conversation_id}"

    def statuses(other):
        tries = [("GET", None), ("PATCH", {"title": "Mine"}), ("DELETE", None)]
        return [other.request(method, route, body).status_code for method, body in tries]

    for other in map(Chat, (people.li, people.hr, people.admin)):
        assert statuses(other) == [404, 404, 404]
        assert other.send("Go on", conversationId=conversation_id).status_code == 404
        assert other.request("GET", "conversations").json() == {"items": [], "total": 0}
    assert statuses(Chat(people.zhang, read_only=True)) == [200, 403, 403]


@pytest.mark.slow
def test_it_keeps_to_its_schema_whatever_is_sent(people, portal, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = {
        "--header": f"Authorization: {bearer(people.hr)['Authorization']}",
        "--checks": checks,
        "--phases": "coverage,fuzzing",
        "--max-examples": "20",
        "--seed": "1",
        "--request-timeout": "120",
        "--suppress-health-check": "all",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{portal.url}/api/schema/"]

    run = subprocess.run(
        [*command, *map("=".join, options.items())], cwd=tmp_path, capture_output=True, text=True, timeout=900
    )

    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 7" in run.stdout
    assert Conversation.objects.exists()


def test_it_documents_itself_with_files_of_its_own(portal):
    page = httpx.get(f"{portal.url}/api/docs/", timeout=90)

    files = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(files) >= 3
    assert [path for path in files if not path.startswith("/")] == []
    assert {httpx.get(portal.url + path, timeout=90).status_code for path in files} == {200}
