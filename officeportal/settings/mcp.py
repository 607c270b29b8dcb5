"""`/mcp` and its guards: tools, OAuth, lockout and rate."""

import os

from django.utils.translation import gettext_lazy as _

from officeportal.settings.environment import setting, whole_number


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


MCP_TOOL_MODULES = [
    "mcp_endpoint.tools.attendance",
    "mcp_endpoint.tools.people",
    "mcp_endpoint.tools.requests",
    "mcp_endpoint.tools.rooms",
    *_words(os.environ.get("EXTRA_TOOL_MODULES", "")),
]
RATE_LIMIT = setting("RATE_LIMIT", 600, whole_number, _("Give the requests a minute for one user, or 0 for no limit."))
