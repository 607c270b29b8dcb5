"""`chat` and `mcp_connections`."""

import io

import pytest
from django.core.management import CommandError, call_command

from meetingrooms.models import Booking
from tests.support.clients.chatting import a_booking
from tests.support.processes import manage
from tests.support.stand_ins.model_server import calls, fails, says


@pytest.fixture
def run(people, monkeypatch, capsys):
    def command(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        call_command(*arguments)
        return capsys.readouterr()

    return command


def test_it_answers_in_a_process_of_its_own(people):
    outcome = manage("chat", "e10086", "帮我查下 E10086 2025-03 的考勤", input="")

    assert outcome.returncode == 0, outcome.stderr
    assert "张三" in outcome.stdout
    assert "21" in outcome.stdout
    assert "trace=" not in outcome.stderr


def test_it_prints_the_answer_apart_from_its_steps_and_with_no_control_characters(run, model):
    model.script(calls("findEmployees"), says("Five \x1b[2J", "people."))

    output = run("chat", "E10086", "Who?")

    assert output.out == "Five [2Jpeople.\n"
    assert "· Find " in output.err


@pytest.mark.parametrize(
    ("typed", "bookings", "end"), [("yes\n", 1, "Fine."), ("no\n", 0, "was booked."), ("", 0, "was booked.")]
)
def test_it_books_only_on_a_yes(run, model, typed, bookings, end):
    model.script(calls("bookMeetingRoom", **a_booking()), says("Fine."))

    output = run("chat", "E10086", "Book A301", typed=typed).out

    assert output.startswith("Book a meeting room\n- Room: A301\n")
    assert output.endswith(f"{end}\n")
    assert Booking.objects.count() == bookings


def test_it_holds_one_conversation_through_a_failure(run, model):
    model.script(says("One."), fails(402), says("Three."))

    output = run("chat", "E10086", typed="First\n\nSecond\nThird\nexit\nFourth\n")

    assert output.out == "One.\nThree.\n"
    assert "no balance" in output.err
    questions = [each["content"] for each in model.requests[-1]["messages"] if each["role"] == "user"]
    assert questions == ["First", "Second", "Third"]


@pytest.mark.parametrize(
    ("arguments", "cause"), [(("nobody", "Hi"), "no user"), (("hr", " "), "empty"), (("hr", "Hi"), "LLM_API_KEY")]
)
def test_it_fails_with_the_cause(run, model, arguments, cause):
    model.script(fails(401))

    with pytest.raises(CommandError, match=cause):
        run("chat", *arguments)


def test_it_lists_connections_and_their_tools(run, connect, travel):
    tools = ["weather.now", "findEmployees", "postcard"]
    entry = {"url": travel.url, "include": tools, "autoApprove": True, "returnDirect": ["weather.*"]}
    connect(travel=entry, **{"office-tools": {"include": ["findEmployees", "clockIn"]}})

    assert sorted(run("mcp_connections").out.splitlines()) == [
        "  clockIn  (writes)",
        "  findEmployees  (reads)",
        "  postcard  (writes at once)",
        "  travel_findEmployees  (reads, findEmployees on the server)",
        "  weather_now  (reads, returnDirect, weather.now on the server)",
        "office-tools (in-process): connected, protocol 2026-07-28, tools: 2",
        "travel (http): connected, protocol 2026-07-28, tools: 3",
    ]


def test_it_fails_while_a_connection_is_unavailable(run, travel, capsys):
    travel.stop()

    with pytest.raises(CommandError):
        run("mcp_connections")

    output = capsys.readouterr().out
    assert "office-tools (in-process): connected" in output
    assert "travel (http): unavailable: the connection failed" in output
