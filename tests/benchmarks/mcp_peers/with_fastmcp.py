"""FastMCP, under uvicorn."""

import sys

import uvicorn
from fastmcp import FastMCP

server = FastMCP("fast")


@server.tool
async def echo(text: str) -> str:
    return text


application = server.http_app(stateless_http=True, json_response=True)
uvicorn.run(application, port=int(sys.argv[1]), log_level="warning")
