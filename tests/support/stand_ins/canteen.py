"""An MCP server that keeps the chat page waiting: on a form with every kind of field, and in mid-progress."""

import asyncio
import threading
from typing import Annotated, Literal

from mcp.server.mcpserver import Context, Elicit, ElicitationResult, MCPServer, Resolve
from pydantic import BaseModel, Field

from tests.support.stand_ins.tool_server import READS

cooked = threading.Event()


class Lunch(BaseModel):
    guest: str = Field(title="Guest", description="<b>As on the badge</b>")
    portions: int = Field(title="Portions", ge=1, le=9)
    dish: Literal["rice", "noodles"] = Field(title="Dish")
    sides: list[Literal["soup", "fruit"]] = Field(title="Sides")
    spicy: bool = Field(title="Spicy")
    tip: float = Field(0.5, title="Tip")


def _ask() -> Elicit[Lunch]:
    return Elicit("What would you like?", Lunch)


def build(_owner=None):
    server = MCPServer("canteen", log_level="CRITICAL")

    @server.tool(annotations=READS, structured_output=False)
    async def order(answer: Annotated[ElicitationResult[Lunch], Resolve(_ask)]):
        return answer.data.model_dump_json() if answer.action == "accept" else answer.action

    @server.tool(annotations=READS, structured_output=False)
    async def cook(context: Context):
        await context.report_progress(1, 4, "<b>Boiling</b>")
        await asyncio.to_thread(cooked.wait, 120)
        return "Ready."

    return server
