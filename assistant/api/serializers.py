"""The API's shapes. Their names are camelCase, as on the wire."""

from typing import Any, get_args

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from assistant.agent.events import ActionStatus
from assistant.agent.messages import Step, Usage
from assistant.models import TITLE_LENGTH, Turn

Serializer = serializers.Serializer[Any]


class TextField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class ChatSerializer(Serializer):
    message = TextField(max_length=settings.ASSISTANT_MESSAGE_LENGTH)
    conversationId = serializers.CharField(
        default=None, allow_null=True, allow_blank=True, help_text="Leave it out to start a conversation."
    )
    autoConfirm = serializers.BooleanField(default=False, allow_null=True, help_text="Run changes without asking.")
    actionId = serializers.UUIDField(
        required=False,
        allow_null=True,
        help_text="The `pending.id` that the person sees, or null for none. A yes or a no then settles no other.",
    )


class DecisionSerializer(Serializer):
    approve = serializers.BooleanField()


class SearchSerializer(Serializer):
    query = serializers.CharField(default="", allow_blank=True, help_text="Part of a title, message or answer.")
    limit = serializers.IntegerField(default=50, min_value=1, max_value=500)
    offset = serializers.IntegerField(default=0, min_value=0, max_value=10_000_000)


class RenameSerializer(Serializer):
    title = TextField(max_length=TITLE_LENGTH)


class ErrorSerializer(Serializer):
    detail = serializers.CharField()


class CallSerializer(Serializer):
    name = serializers.CharField()
    arguments = serializers.DictField()


class ToolCallSerializer(Serializer):
    name = serializers.CharField(source="call.name")
    arguments = serializers.DictField(source="call.arguments")
    result = serializers.SerializerMethodField(help_text="Structured content. Without any, `{text}` or `{error}`.")
    isError = serializers.BooleanField(source="is_error")

    @extend_schema_field(serializers.JSONField())
    def get_result(self, step: Step) -> Any:
        if step.is_error:
            return {"error": step.text} | (step.data if isinstance(step.data, dict) else {})
        return {"text": step.text} if step.data is None else step.data


class PendingSerializer(Serializer):
    id = serializers.UUIDField()
    summary = serializers.CharField()
    calls = CallSerializer(many=True)
    expiresAt = serializers.DateTimeField(source="expires_at")


class ActionSerializer(PendingSerializer):
    # A second enum called “status” would rename the turn's in the OpenAPI document.
    status = serializers.CharField(help_text=", ".join(get_args(ActionStatus)))


class UsageSerializer(Serializer):
    requests = serializers.IntegerField()
    promptTokens = serializers.IntegerField(source="prompt_tokens")
    completionTokens = serializers.IntegerField(source="completion_tokens")
    totalTokens = serializers.SerializerMethodField("total")

    def total(self, usage: Usage) -> int:
        return usage.prompt_tokens + usage.completion_tokens


class AnswerSerializer(Serializer):
    response = serializers.CharField()
    conversationId = serializers.UUIDField(source="conversation_id")
    toolCalls = ToolCallSerializer(many=True, source="steps")
    pending = PendingSerializer(allow_null=True)
    suggestions = serializers.ListField(child=serializers.CharField(), help_text="Messages to offer as the next one.")
    usage = UsageSerializer()


class FailureSerializer(AnswerSerializer):
    detail = serializers.CharField(source="error")


class TurnSerializer(AnswerSerializer):
    message = serializers.CharField(help_text="Empty when a button or the actions route began the turn.")
    status = serializers.ChoiceField(Turn.Status.values)
    action = ActionSerializer(allow_null=True, help_text="What the turn proposed, whether or not it still waits.")
    startedAt = serializers.DateTimeField(source="started_at")


class ConversationSerializer(Serializer):
    conversationId = serializers.UUIDField(source="id")
    title = serializers.CharField()
    createdAt = serializers.DateTimeField(source="created_at")
    updatedAt = serializers.DateTimeField(source="updated_at")


class TranscriptSerializer(ConversationSerializer):
    turns = TurnSerializer(many=True)


class ConversationPageSerializer(Serializer):
    items = ConversationSerializer(many=True)
    total = serializers.IntegerField()
