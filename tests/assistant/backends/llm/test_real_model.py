"""A turn against llama.cpp. Its model is tiny, so only the way is checked, and neither arguments nor prose."""

import os
import subprocess
from datetime import UTC, date, datetime

import httpx
import pytest
import time_machine

from mcp_endpoint.models import ToolCall
from officeportal.company.models import Employee
from tests.support.clients.chatting import begin
from tests.support.needs import need_program, outside_file
from tests.support.processes import free_port, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.any_database]
# The first start downloads the server and its model.
STARTING_SECONDS = 1800


@pytest.fixture
def llama(settings, tmp_path):
    serve = outside_file("llama/serve")
    need_program("micromamba")
    port, log = free_port(), tmp_path / "llama.log"

    def is_ready():
        assert process.poll() is None, log.read_text()
        try:
            return httpx.get(f"http://127.0.0.1:{port}/health").is_success
        except httpx.TransportError:
            return False

    # Threads that spin while they wait crawl on a busy machine.
    environment = os.environ | {"OMP_WAIT_POLICY": "passive", "KMP_BLOCKTIME": "0"}
    with (
        log.open("w") as output,
        subprocess.Popen([serve, str(port)], stdout=output, stderr=output, env=environment) as process,
    ):
        try:
            wait_until(is_ready, STARTING_SECONDS)
            settings.LLM_BASE_URL, settings.LLM_TIMEOUT = f"http://127.0.0.1:{port}/v1", 900
            yield
        finally:
            process.kill()


# The prompt holds the date and time, and they must not sway so weak a model.
@time_machine.travel(datetime(2025, 4, 2, 2, tzinfo=UTC), tick=False)
def test_it_carries_a_real_models_streamed_call_to_mcp(people, llama, connect):
    connect(**{"office-tools": {"include": ["checkAttendance"]}})
    # A short month is a short result to read.
    Employee.objects.filter(code="E10086").update(hire_date=date(2025, 3, 31))

    record = begin(people.zhang, "Show attendance of E10086 for 2025-03").end(seconds=1800)

    assert record.steps[0].call.name == wait_until(ToolCall.objects.last).tool == "checkAttendance"
    assert record.usage.requests >= 2
    assert record.usage.prompt_tokens > 0
    # It may ramble or garble a further call, but the server never refuses what the portal sends.
    assert record.status == "answered" or "length limit" in record.error or "as text" in record.error
