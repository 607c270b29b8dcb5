from django.urls import path

from assistant.web import views

app_name = "assistant"
urlpatterns = [
    path("", views.chat, name="chat"),
    path("chat/search/", views.search, name="search"),
    path("chat/<uuid:conversation_id>/", views.chat, name="conversation"),
    path("chat/<uuid:conversation_id>/before/<int:before>/", views.earlier_turns, name="earlier-turns"),
    path("chat/<uuid:conversation_id>/rename/", views.rename, name="rename"),
    path("chat/<uuid:conversation_id>/delete/", views.delete, name="delete"),
]
