"""The official SDK alone, under uvicorn."""

import sys

import uvicorn
from mcp.server import MCPServer

server = MCPServer("bare", log_level="WARNING")


@server.tool()
async def echo(text: str) -> str:
    return text


application = server.streamable_http_app(stateless_http=True, json_response=True)
uvicorn.run(application, port=int(sys.argv[1]), log_level="warning")
