"""Another app's writing tools, with and without a preview."""

from pathlib import Path

from django.db import transaction

from mcp_endpoint.fields import Text
from mcp_endpoint.registry import tool
from mcp_endpoint.summary import Summary
from tests.mcp_endpoint.odd_tools import Done


@tool("Write a note", writes=True)
def write_note(actor, path: Text) -> Done:
    """Has an effect outside the database."""
    Path(path).touch()
    return Done()


@tool("Write a note later", writes=True)
def write_note_later(actor, path: Text) -> Done:
    """Has that effect once it is committed."""
    transaction.on_commit(Path(path).touch)
    return Done()


@write_note_later.preview()
def _note(actor, result, path):
    return Summary("Note", [("File", path)])


@tool("Rename", writes=True)
def rename(actor) -> Done:
    """Has a summary that fails."""
    actor.first_name = "New"
    actor.save()
    return Done()


@rename.preview()
def _broken(actor, result):
    raise RuntimeError("an inner detail")
