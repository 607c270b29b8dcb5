from django.apps import AppConfig
from django.core.checks import register
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class McpEndpointConfig(AppConfig):
    name = "mcp_endpoint"
    verbose_name = _("MCP")

    def ready(self) -> None:
        from mcp_endpoint import checks, switches

        register(checks.check_tool_modules)
        post_migrate.connect(switches.add_missing_switches, sender=self)
