"""Speaks MCP to a running portal in plain HTTP, so that tests see statuses and headers."""

import json

from mcp_endpoint.models import ToolCall
from officeportal.accounts.tokens import issue_token
from tests.support.processes import http_request, wait_until

MODERN = "2026-07-28"
LEGACY = "2025-11-25"


def bearer(user, **options):
    """The headers of a request with a new token of this user."""
    return {"Authorization": f"Bearer {issue_token(user, **options)}"}


def message(method, params=None, version=LEGACY, capabilities=None):
    """The headers and body of one request."""
    params, headers = dict(params or {}), {"MCP-Protocol-Version": version}
    if version == MODERN:
        params["_meta"] = {
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": capabilities or {},
            "io.modelcontextprotocol/clientInfo": {"name": "tests", "version": "1"},
            **params.get("_meta", {}),
        }
        headers["Mcp-Method"] = method
        if name := params.get("name", params.get("uri")):
            headers["Mcp-Name"] = name
    return headers, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


class Caller:
    def __init__(self, portal, user=None, *, headers=None, version=LEGACY, capabilities=None, **token_options):
        self.url = f"{portal.url}/mcp"
        self.version, self.capabilities = version, capabilities
        self.headers = (bearer(user, **token_options) if user else {}) | (headers or {})

    def post(self, method, params=None, headers=None):
        own, body = message(method, params, self.version, self.capabilities)
        return http_request("POST", self.url, timeout=60, json=body, headers=own | self.headers | (headers or {}))

    def result(self, method, params=None):
        answer = self.post(method, params).json()
        assert "result" in answer, answer
        return answer["result"]

    def call(self, tool, **arguments):
        """The whole result, with `isError` and `structuredContent`."""
        return self.result("tools/call", {"name": tool, "arguments": arguments})

    def tool_names(self):
        return {tool["name"] for tool in self.result("tools/list")["tools"]}


def text_of(result):
    return "".join(block["text"] for block in result["content"])


def events_of(response):
    """The messages in a streamed reply."""
    return [json.loads(line.removeprefix("data:")) for line in response.text.splitlines() if line.startswith("data:")]


def logged_calls(token_name, count):
    """The call log's entries for a token, oldest first, once the server has stored that many."""
    entries = ToolCall.objects.filter(client__startswith=f"token {token_name}").order_by("time")
    wait_until(lambda: entries.count() >= count)
    return list(entries)
