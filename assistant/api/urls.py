from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from assistant.api import schema, views

_ROUTES = {
    "chat": views.ChatView,
    "actions/<str:id>": views.ActionView,
    "actions/<str:id>/renew": views.RenewalView,
    "conversations": views.ConversationsView,
    "conversations/<str:id>": views.ConversationView,
}

urlpatterns = [
    *(path(f"api/assistant/{route}{end}", view.as_view()) for route, view in _ROUTES.items() for end in ("", "/")),
    path("api/docs/", schema.DocsView.as_view(), name="api-docs"),
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
]
