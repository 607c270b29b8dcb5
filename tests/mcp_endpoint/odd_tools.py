"""Tools that misbehave on purpose."""

import time

from mcp_endpoint.fields import Result, Text
from mcp_endpoint.registry import tool
from officeportal.core.context import report_progress


class Done(Result):
    done: bool = True


@tool("Crash")
def crash(actor, note: Text) -> Done:
    """Fails."""
    raise RuntimeError("an inner detail")


@tool("Crawl", writes=True)
def crawl(actor) -> Done:
    """Reports far too often, and backwards, then takes a while."""
    for done in [*range(1001), 5]:
        report_progress(done, 1000)
    time.sleep(0.5)
    return Done()
