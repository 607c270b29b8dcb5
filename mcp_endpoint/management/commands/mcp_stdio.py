import asyncio
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandParser
from mcp.server.context import CallNext, HandlerResult
from mcp.server.stdio import stdio_server

from mcp_endpoint.calls.context import CallOrigin, current_origin
from mcp_endpoint.calls.log import Context, protocol_error, with_safe_errors
from mcp_endpoint.server import server
from officeportal.accounts.credentials import stdio_credential
from officeportal.accounts.usernames import user_named
from officeportal.core.errors import PortalError
from officeportal.core.threads import run_read


class Command(BaseCommand):
    help = "Serves MCP over standard input and output, as this user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--read-only", action="store_true", help="offer only the tools that change nothing")

    def handle(self, *args: Any, username: str, read_only: bool, **options: Any) -> None:
        server.middleware.append(partial(_as_user, user_named(username), read_only))
        asyncio.run(_serve())


async def _as_user(user: User, read_only: bool, context: Context, call_next: CallNext) -> HandlerResult:
    # Looked up for each message: a connection can outlast someone's rights.
    try:
        credential = await run_read(with_safe_errors, partial(stdio_credential, user, read_only=read_only))
    except PortalError as refusal:
        raise protocol_error(refusal) from None
    current_origin.set(CallOrigin(credential))
    return await call_next(context)


async def _serve() -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
