"""django-mcp-server with a new project's middleware, under daphne. It is stateless and checks no token."""

import logging
import sys

from daphne.server import Server
from django.conf import settings
from django.core.asgi import get_asgi_application

settings.configure(
    SECRET_KEY="for-a-benchmark",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="mcp_server.urls",
    DJANGO_MCP_GLOBAL_SERVER_CONFIG={"stateless": True},
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions", "mcp_server"],
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ],
)
application = get_asgi_application()
logging.disable(logging.INFO)

from mcp_server import mcp_server  # noqa: E402


@mcp_server.tool()
async def echo(text: str) -> str:
    return text


Server(application, [f"tcp:port={sys.argv[1]}:interface=127.0.0.1"]).run()
