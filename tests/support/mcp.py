"""Speaks MCP to a running portal in plain HTTP, so that tests see statuses and headers."""

import httpx

from officeportal.accounts.tokens import issue_token

MODERN = "2026-07-28"
LEGACY = "2025-11-25"
_http = httpx.Client(timeout=60, limits=httpx.Limits(max_keepalive_connections=0))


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
        return _http.post(self.url, json=body, headers=own | self.headers | (headers or {}))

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
