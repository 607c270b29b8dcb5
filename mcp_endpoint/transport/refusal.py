"""A request that is turned away before the SDK sees it."""

from django.http import JsonResponse
from django.utils.translation import gettext as _
from mcp.types import INTERNAL_ERROR, INVALID_REQUEST


class Refusal(Exception):
    def __init__(self, status: int, cause: str, code: int = INVALID_REQUEST, headers: dict[str, str] | None = None):
        super().__init__(cause)
        body = {"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": cause}}
        self.response = JsonResponse(body, status=status, headers=headers, json_dumps_params={"ensure_ascii": False})


def unavailable(cause: str) -> Refusal:
    return Refusal(503, cause, INTERNAL_ERROR, {"Retry-After": "5"})


def no_such_session() -> Refusal:
    return Refusal(404, _("This session is unknown or has ended. Start a new one."))
