"""The official conformance suite, against the real view. docs/mcp.md gives the same lists."""

import json
import re
import subprocess

import pytest

from mcp_endpoint.models import ToolCall
from tests.interop.clients import installed
from tests.support.clients.mcp import LEGACY, MODERN, bearer
from tests.support.processes import Portal, wait_until
from tests.support.rooms import make_rooms

pytestmark = pytest.mark.any_database

NEEDS_A_SESSION = "no back-channel"
NOT_OFFERED = "Method not found"
CHECKS_NOTHING = "checks nothing"
OF_OPTIONAL_SCENARIOS = ["test_tool_with_task", "test_reconnection"]
# The suite calls it to change the list of prompts, which in the portal never changes.
NOT_PROVIDED = ["test_trigger_prompt_change"]
# Of the scenarios that a version requires: how many there are, and why each that does not pass does not.
WITH_SESSIONS = {MODERN: (37, {}), LEGACY: (30, {})}
WITHOUT_SESSIONS = {
    MODERN: (37, {}),
    LEGACY: (
        30,
        {
            "tools-call-sampling": NEEDS_A_SESSION,
            "tools-call-elicitation": NEEDS_A_SESSION,
            "elicitation-sep1034-defaults": NEEDS_A_SESSION,
            "elicitation-sep1330-enums": NEEDS_A_SESSION,
            "resources-subscribe": NOT_OFFERED,
            "resources-unsubscribe": NOT_OFFERED,
            "server-sse-multiple-streams": CHECKS_NOTHING,
        },
    ),
}


def required_scenarios(version):
    listing = installed(f"npm/node_modules/@modelcontextprotocol/conformance/requirements/{version}.yaml").read_text()
    return re.findall(r"- (\S+)", listing.partition("\nserver:")[2].partition("\nclient:")[0])


def shortfall(folder, scenario):
    (report,) = folder.glob(f"server-{scenario}-????-*/checks.json")
    checks = json.loads(report.read_text())
    if failures := [str(check.get("errorMessage")) for check in checks if check["status"] == "FAILURE"]:
        return next((reason for reason in (NEEDS_A_SESSION, NOT_OFFERED) if reason in failures[0]), failures[0])
    return None if any(check["status"] == "SUCCESS" for check in checks) else CHECKS_NOTHING


@pytest.mark.slow
@pytest.mark.parametrize(("sessions", "results"), [("on", WITH_SESSIONS), ("off", WITHOUT_SESSIONS)], ids=["on", "off"])
def test_it_passes_the_required_scenarios(transactional_db, people, tmp_path, sessions, results):
    make_rooms()
    suite = [installed("node/bin/node"), installed("npm/node_modules/.bin/conformance"), "server"]
    with Portal(
        DJANGO_SETTINGS_MODULE="tests.interop.conformance_portal",
        EXTRA_TOOL_MODULES="tests.interop.conformance_tools",
        CONFORMANCE_AUTHORIZATION=bearer(people.hr)["Authorization"],
        RATE_LIMIT="0",
        MCP_SESSIONS=sessions,
    ) as portal:
        for version, expected in results.items():
            options = ["--url", f"{portal.url}/mcp", "--requirements", version, "--output-dir", tmp_path / version]
            subprocess.run([*suite, *options], capture_output=True, timeout=300)
            reasons = {scenario: shortfall(tmp_path / version, scenario) for scenario in required_scenarios(version)}
            assert (len(reasons), {name: reason for name, reason in reasons.items() if reason}) == expected
        # The suite takes any refusal for the error that it asked for, so check that no fixture was simply missing.
        fixtures = ToolCall.objects.filter(tool__startswith="test_").exclude(
            tool__in=OF_OPTIONAL_SCENARIOS + NOT_PROVIDED
        )
        wait_until(lambda: fixtures.filter(tool="test_tool_with_progress").count() == 2)
    assert set(fixtures.values_list("tool", "cause")) == {
        ("test_simple_text", ""),
        ("test_tool_with_progress", ""),
        ("test_error_handling", "refused on purpose"),
    }
