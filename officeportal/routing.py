from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.urls import re_path

from assistant.web.consumer import ChatConsumer
from officeportal.notifications.bell import BellConsumer

websocket_application = URLRouter(
    [
        re_path(r"^ws/assistant/?$", ChatConsumer.as_asgi()),
        re_path(r"^ws/notifications/?$", BellConsumer.as_asgi()),
        re_path("", WebsocketDenier.as_asgi()),
    ]
)
