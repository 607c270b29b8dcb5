"""Tools that misbehave on purpose."""

import time
from pathlib import Path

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


def _wait_for(file):
    with open(f"{file}.begun", "a") as begun:
        begun.write("x")
    while not Path(file).exists():
        time.sleep(0.02)
    return Done()


@tool("Slow read")
def slow_read(actor, until_file: Text) -> Done:
    """Keeps its thread until the file exists."""
    return _wait_for(until_file)


@tool("Slow write", writes=True)
def slow_write(actor, until_file: Text) -> Done:
    """Keeps its thread until the file exists."""
    return _wait_for(until_file)
