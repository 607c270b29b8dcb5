"""What an operator sees of a turn: logs, spans, metrics and the admin."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from assistant.models import Turn
from mcp_endpoint.models import ToolCall
from tests.support.clients.chatting import Chat
from tests.support.processes import Portal, wait_until
from tests.support.stand_ins.model_server import calls, calls_all, fails, says

pytestmark = pytest.mark.any_database


class _Export(BaseHTTPRequestHandler):
    def do_POST(self):
        body, collector = self.rfile.read(int(self.headers["Content-Length"])), self.server
        if self.path == "/v1/traces":
            for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
                collector.spans += [span for scope in resource.scope_spans for span in scope.spans]
        else:
            for resource in ExportMetricsServiceRequest.FromString(body).resource_metrics:
                collector.metrics += [metric for scope in resource.scope_metrics for metric in scope.metrics]
        self.send_response(200)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def collector():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Export) as server:
        server.spans, server.metrics = [], []
        server.settings = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "OTEL_BSP_SCHEDULE_DELAY": "200",
            "OTEL_METRIC_EXPORT_INTERVAL": "200",
        }
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def measured_in(collector, trace_id):
    """The operations whose durations name this trace as an exemplar."""
    durations = [metric for metric in collector.metrics if metric.name == "assistant.duration"]
    return {
        attribute.value.string_value
        for point in (point for metric in durations for point in metric.histogram.data_points)
        if trace_id in [exemplar.trace_id.hex() for exemplar in point.exemplars]
        for attribute in point.attributes
        if attribute.key == "operation"
    }


def say_and_await_metrics(chat, text, collector):
    """Returns the turn's trace ID. An export holds one exemplar a bucket, which a next turn could take over."""
    chat.say(text)
    trace_id = Turn.objects.latest("pk").trace_id
    wait_until(lambda: measured_in(collector, trace_id) == {"turn", "model", "tool"})
    return trace_id


def test_it_ties_a_turn_together_by_one_trace_and_gives_nothing_away(people, model, collector, connect, travel):
    """Whatever must stay private has “private” in it."""
    config = connect(travel={"url": f"{travel.url}?key=private", "headers": {"X-Key": "private"}})
    model.script(
        fails(500, "private words"),
        calls_all(("checkAttendance", {"employeeId": "private"}), ("weather_now", {"city": "private"})),
        calls("private_tool"),
        says("A private answer."),
        calls("weather_now", city="private"),
        says("Hm."),
    )

    with Portal(**model.settings, **collector.settings, MCP_CONFIG=config) as portal:
        chat = Chat(people.zhang, portal)
        trace_id = say_and_await_metrics(chat, "A private question", collector)
        travel.sabotage = [(200, b'{"private": 1}'), (200, b'{"jsonrpc": "2.0", "id": 1, "result": "private"}')]
        travel.sabotage.append((500, b"private"))
        next_trace_id = say_and_await_metrics(chat, "Another private question", collector)
        wait_until(lambda: sum(span.name == "assistant.turn" for span in collector.spans) == 2)
        logged = wait_until(ToolCall.objects.first)

    lines = re.findall(rf"INFO \S+ trace={trace_id} (.*) in \d+ ms", portal.output)
    assert sorted(lines) == [
        "checkAttendance by E10086: refused",
        *["model scripted: ok"] * 3,
        "tool office-tools/checkAttendance: error",
        "tool travel/weather.now: ok",
        "turn scripted: answered",
    ]
    spans = [span.name for span in collector.spans if span.trace_id.hex() == trace_id]
    assert [spans.count(f"assistant.{each}") for each in ("turn", "model", "tool")] == [1, 3, 2]
    assert "tools/call checkAttendance" in spans
    assert logged.trace_id == trace_id != next_trace_id
    assert trace_id in travel.received("tools/call")[0]["_meta"]["traceparent"]
    tokens = [metric for metric in collector.metrics if metric.name == "assistant.tokens"][-1]
    assert sorted(point.as_int for point in tokens.sum.data_points) == [50, 500]
    # The SDK's own span for a request that fails keeps the server's error.
    exported = [span for span in collector.spans if not (span.name.startswith("MCP send") and span.status.message)]
    for secret in ("private", model.settings["LLM_API_KEY"], chat.headers["Authorization"].split()[1]):
        assert secret not in portal.output
        assert [each.name for each in [*exported, *collector.metrics] if secret in str(each)] == []


def test_it_shows_usage_in_the_admin_and_never_what_was_said(people, chat, model, client):
    model.script(calls("findEmployees"), says("A private answer."), says("Yes."))
    chat.say("A private question")
    chat.say("Sure?")
    client.force_login(people.admin, "officeportal.accounts.backends.EmployeeBackend")
    turns = "/admin/assistant/turn/"

    listing, detail = client.get(turns), client.get(f"{turns}{Turn.objects.first().pk}/change/")

    assert "Turns: 2. Model requests: 3. Input tokens: 300. Output tokens: 30." in listing.text
    assert (detail.status_code, "private" in listing.text + detail.text) == (200, False)
    assert client.get(turns, {"message__contains": "private"}).status_code == 400
