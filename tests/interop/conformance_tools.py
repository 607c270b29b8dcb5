"""The suite's fixture tools that the portal's own registry can express, so that its call path is what is tested."""

import time

from mcp_endpoint.fields import Result
from mcp_endpoint.registry import tool
from officeportal.core.context import report_progress
from officeportal.core.errors import PortalError


class Said(Result):
    text: str


@tool("Text")
def simple_text(actor) -> Said:
    """Answers with text."""
    return Said(text="simple text")


@tool("Error")
def error_handling(actor) -> Said:
    """Always refuses."""
    raise PortalError("refused on purpose")


@tool("Progress")
def tool_with_progress(actor) -> Said:
    """Reports progress."""
    for done in (0, 50, 100):
        report_progress(done, 100)
        time.sleep(0.05)
    return Said(text="done")


for each in (simple_text, error_handling, tool_with_progress):
    each.name = f"test_{each.function.__name__}"
