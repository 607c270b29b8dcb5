from collections.abc import Coroutine
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from assistant import conversations
from assistant.agent.events import Started
from assistant.api import serializers
from assistant.api.base import AssistantView, valid
from assistant.turns import event_loop, store
from assistant.turns.service import outcome, renew, settle, start
from officeportal.core.errors import PortalError
from officeportal.core.threads import release_connection

_FAILURE_STATUS = {"failed": 502, "timed_out": 504, "interrupted": 503}


def _refusals(*statuses: int) -> dict[int, Any]:
    return dict.fromkeys((400, 401, 403, 429, 503, *statuses), serializers.ErrorSerializer)


_TURN_RESPONSES = {
    200: serializers.AnswerSerializer,
    **_refusals(404, 409, 413, 415),
    **dict.fromkeys((502, 504), serializers.FailureSerializer),
}


class TurnView(AssistantView):
    def answer(self, starting: Coroutine[Any, Any, Started]) -> Response:
        # A model may take minutes, and PostgreSQL's pool is small.
        release_connection()
        started = event_loop.submit(starting).result()
        turn = event_loop.submit(outcome(self.caller.user, started.turn_id)).result()
        if status := _FAILURE_STATUS.get(turn.status):
            return Response(serializers.FailureSerializer(turn).data, status)
        return Response(serializers.AnswerSerializer(turn).data)


class ChatView(TurnView):
    @extend_schema(operation_id="chat", request=serializers.ChatSerializer, responses=_TURN_RESPONSES)
    def post(self, request: Request) -> Response:
        """Sends a message and waits for the answer. `toolCalls` lists what ran, and `pending` what waits."""
        given = valid(serializers.ChatSerializer, request.data)
        shown = list(filter(None, [given["actionId"]])) if "actionId" in given else None
        auto_confirm = bool(given["autoConfirm"])
        return self.answer(
            start(self.caller, given["message"], given["conversationId"], auto_confirm=auto_confirm, shown=shown)
        )


class ActionView(TurnView):
    @extend_schema(operation_id="settleAction", request=serializers.DecisionSerializer, responses=_TURN_RESPONSES)
    def post(self, request: Request, id: str) -> Response:
        """Confirms or declines a pending action. A second time, or once it has expired, the answer is 409."""
        approve = valid(serializers.DecisionSerializer, request.data)["approve"]
        return self.answer(settle(self.caller, id, approve))


class RenewalView(TurnView):
    @extend_schema(operation_id="renewAction", request=None, responses=_TURN_RESPONSES)
    def post(self, request: Request, id: str) -> Response:
        """Proposes the calls of a declined or expired action again, as a new `pending`. It works once."""
        return self.answer(renew(self.caller, id))


class ConversationsView(AssistantView):
    @extend_schema(
        operation_id="listConversations",
        parameters=[serializers.SearchSerializer],
        responses={200: serializers.ConversationPageSerializer, **_refusals()},
    )
    def get(self, request: Request) -> Response:
        """Your own conversations, the latest first."""
        given = valid(serializers.SearchSerializer, request.query_params)
        found = conversations.search(self.caller.user, given["query"])
        page = {"items": found[given["offset"] : given["offset"] + given["limit"]], "total": found.count()}
        return Response(serializers.ConversationPageSerializer(page).data)


class ConversationView(AssistantView):
    def _require_writing(self) -> None:
        if self.caller.read_only:
            raise PortalError(_("A read-only token cannot rename or delete a conversation."), "forbidden")

    @extend_schema(operation_id="readConversation", responses={200: serializers.TranscriptSerializer, **_refusals(404)})
    def get(self, request: Request, id: str) -> Response:
        """Every turn, with its tool calls."""
        conversation = conversations.get(self.caller.user, id)
        turns = serializers.TurnSerializer(store.transcript(self.caller.user, id), many=True)
        return Response({**serializers.ConversationSerializer(conversation).data, "turns": turns.data})

    @extend_schema(
        operation_id="renameConversation",
        request=serializers.RenameSerializer,
        responses={200: serializers.ConversationSerializer, **_refusals(404, 413, 415)},
    )
    def patch(self, request: Request, id: str) -> Response:
        self._require_writing()
        title = valid(serializers.RenameSerializer, request.data)["title"]
        return Response(serializers.ConversationSerializer(conversations.rename(self.caller.user, id, title)).data)

    @extend_schema(operation_id="deleteConversation", responses={204: None, **_refusals(404)})
    def delete(self, request: Request, id: str) -> Response:
        self._require_writing()
        conversations.delete(self.caller.user, id)
        return Response(status=204)
