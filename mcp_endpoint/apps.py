from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class McpEndpointConfig(AppConfig):
    name = "mcp_endpoint"
    verbose_name = _("MCP")
