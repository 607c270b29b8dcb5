"""The chat page, and the list of conversations beside it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from assistant import conversations
from assistant.backends import selection
from assistant.turns import store
from assistant.web.suggestions import suggestions_for
from officeportal.core.addresses import is_own_path
from officeportal.core.errors import PortalError

_CONVERSATIONS_AT_ONCE = 40
_TURNS_AT_ONCE = 20


def _personal(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Hands the view its signed-in user. Another person's conversation is one that does not exist."""

    @wraps(view)
    def with_user(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, cast(User, request.user), **arguments)
        except PortalError as error:
            if error.kind == "not_found":
                raise Http404 from error
            messages.error(request, error.message)
            return _back(request)

    return never_cache(login_required(with_user))


def _back(request: HttpRequest) -> HttpResponse:
    address = request.POST.get("next", "")
    return redirect(address if is_own_path(address) else "/")


def _listing(user: User, query: str = "", page: str | None = None) -> dict[str, Any]:
    found = conversations.search(user, query)
    return {"query": query, "listed": Paginator(found, _CONVERSATIONS_AT_ONCE).get_page(page)}


def _turns(user: User, conversation_id: UUID, before: int | None = None) -> dict[str, Any]:
    turns = [turn for turn in store.transcript(user, conversation_id) if before is None or turn.id < before]
    return {
        "conversation_id": conversation_id,
        "turns": turns[-_TURNS_AT_ONCE:],
        "has_earlier": len(turns) > _TURNS_AT_ONCE,
    }


@require_safe
@_personal
def chat(request: HttpRequest, user: User, conversation_id: UUID | None = None) -> HttpResponse:
    context = _listing(user) | {
        "model": selection.configured_model().name if selection.uses_language_model() else "",
        "message_length": settings.ASSISTANT_MESSAGE_LENGTH,
    }
    if conversation_id:
        context |= _turns(user, conversation_id) | {"title": conversations.get(user, conversation_id).title}
    else:
        context["suggestions"] = suggestions_for(user)
    return render(request, "assistant/chat.html", context)


@require_safe
@_personal
def earlier_turns(request: HttpRequest, user: User, conversation_id: UUID, before: int) -> HttpResponse:
    return render(request, "assistant/turns.html", _turns(user, conversation_id, before))


@require_safe
@_personal
def search(request: HttpRequest, user: User) -> HttpResponse:
    context = _listing(user, request.GET.get("query", ""), request.GET.get("page"))
    return render(request, "assistant/search.html", context)


@require_POST
@_personal
def rename(request: HttpRequest, user: User, conversation_id: UUID) -> HttpResponse:
    conversations.rename(user, conversation_id, request.POST.get("title", ""))
    return _back(request)


@require_POST
@_personal
def delete(request: HttpRequest, user: User, conversation_id: UUID) -> HttpResponse:
    conversations.delete(user, conversation_id)
    return redirect("/") if str(conversation_id) in request.POST.get("next", "") else _back(request)
