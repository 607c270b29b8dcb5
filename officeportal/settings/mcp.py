"""`/mcp` and its guards: tools, OAuth, lockout and rate."""

MCP_TOOL_MODULES = [
    "mcp_endpoint.tools.attendance",
    "mcp_endpoint.tools.people",
    "mcp_endpoint.tools.requests",
    "mcp_endpoint.tools.rooms",
]
