"""What each turn cost. Conversations are personal, so no page here shows what was said."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

import assistant.bots.admin  # noqa: F401
from assistant.models import Turn
from officeportal.core.adminbase import ServiceAdmin

_USAGE = ["requests", "prompt_tokens", "completion_tokens"]
_COLUMNS = ("started_at", "user", "model", "status", *_USAGE, "seconds", "trace_id")


@admin.register(Turn)
class TurnAdmin(ServiceAdmin[Turn]):
    list_display = _COLUMNS
    fields = _COLUMNS
    list_display_links = None
    list_filter = ["started_at", "status", "model"]
    search_fields = ["conversation__user__username", "=trace_id"]
    ordering = ["-pk"]
    show_full_result_count = False
    change_list_template = "assistant/usage.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Turn]:
        turns = super().get_queryset(request).select_related("conversation__user")
        return turns.defer("message", "entries", "response", "error", "forms")

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().changelist_view(request, *args, **kwargs)
        if "cl" in (context := getattr(response, "context_data", None) or {}):
            sums = {name: Sum(name, default=0) for name in _USAGE}
            context["totals"] = context["cl"].queryset.aggregate(turns=Count("pk"), **sums)
        return response

    @admin.display(description=_("user"), ordering="conversation__user__username")
    def user(self, turn: Turn) -> str:
        return turn.conversation.user.username

    @admin.display(description=_("seconds"))
    def seconds(self, turn: Turn) -> str:
        return f"{(turn.alive_at - turn.started_at).total_seconds():.1f}"
