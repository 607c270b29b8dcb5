from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from mcp_endpoint import switches
from mcp_endpoint.models import ToolCall, ToolSwitch
from mcp_endpoint.registry import all_tools
from officeportal.core.adminbase import HistoryAdmin, ServiceAdmin


class _ForSuperusers:
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser


@admin.register(ToolCall)
class ToolCallAdmin(_ForSuperusers, ServiceAdmin[ToolCall]):
    """Not for HR: the arguments show what everyone asked, of tools that other apps add too."""

    list_display = ["time", "username", "tool", "outcome", "milliseconds", "short_arguments", "client"]
    list_filter = ["outcome", "is_preview", "time"]
    search_fields = ["username", "tool", "client", "arguments", "=trace_id"]
    show_full_result_count = False

    @admin.display(description=_("arguments"))
    def short_arguments(self, call: ToolCall) -> str:
        return call.arguments if len(call.arguments) <= 80 else f"{call.arguments[:79]}…"


@admin.register(ToolSwitch)
class ToolSwitchAdmin(_ForSuperusers, HistoryAdmin[ToolSwitch]):
    save_service = staticmethod(switches.save_switch)
    list_display = fields = ("name", "title", "writes", "enabled")
    readonly_fields = ["name", "title", "writes"]
    list_editable = ["enabled"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).filter(name__in=all_tools())

    @admin.display(description=_("what it does"))
    def title(self, switch: ToolSwitch) -> str:
        return str(all_tools()[switch.name].title)

    @admin.display(description=_("changes data"), boolean=True)
    def writes(self, switch: ToolSwitch) -> bool:
        return all_tools()[switch.name].writes
