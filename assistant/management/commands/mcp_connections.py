import asyncio
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import translation
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from assistant import language
from assistant.caller import Caller
from assistant.mcp_client import config, discovery, pool
from assistant.mcp_client.faults import Fault
from assistant.mcp_client.toolbox import ServerTool, by_offered_name
from assistant.turns import event_loop
from officeportal.accounts.usernames import user_named


def _tool_line(name: str, tool: ServerTool) -> str:
    approved = config.selects(tool.server.auto_approve, tool.spec.name)
    facts = [_("reads") if tool.spec.read_only else _("writes at once") if approved else _("writes")]
    if tool.returns_direct:
        facts.append("returnDirect")
    if name != tool.spec.name:
        facts.append(_("%(name)s on the server") % {"name": tool.spec.name})
    return f"  {name}  ({', '.join(facts)})"


async def _report(caller: Caller) -> tuple[list[str], int]:
    """Its lines, and how many servers are unavailable."""
    servers = config.servers()
    with translation.override(caller.language):
        try:
            found = await asyncio.gather(*(discovery.list_tools(server, caller, None) for server in servers))
            outcomes = list(zip(servers, found, strict=True))
            tools = by_offered_name([(server, specs) for server, specs in outcomes if not isinstance(specs, Fault)])
            lines = []
            for server, specs in outcomes:
                if isinstance(specs, Fault):
                    state = _("unavailable: %(cause)s") % {"cause": specs}
                else:
                    version = (await pool.session_for(server, caller).connected()).protocol_version
                    state = _("connected, protocol %(version)s, tools: %(count)d")
                    state %= {"version": version, "count": len(specs)}
                lines.append(f"{server.name} ({server.transport}): {state}")
                lines += [_tool_line(name, tool) for name, tool in tools.items() if tool.server is server]
            return lines, sum(isinstance(specs, Fault) for specs in found)
        finally:
            await pool.close_all()


class Command(BaseCommand):
    help = "Lists each MCP connection's state, and its tools as a model is offered them. Exits 1 if one is unavailable."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", help="whose tools to list; by default a superuser's")

    def handle(self, *args: Any, username: str | None, **options: Any) -> None:
        user = (
            user_named(username) if username else User.objects.filter(is_active=True).order_by("-is_superuser").first()
        )
        if user is None:
            raise CommandError(_("The portal lists its tools to a user, and there is none yet. Run serve first."))
        lines, unavailable = event_loop.submit(_report(Caller(user, language.supported(get_language())))).result()
        self.stdout.write("\n".join(lines))
        if unavailable:
            raise CommandError(_("Not every connection is available."))
