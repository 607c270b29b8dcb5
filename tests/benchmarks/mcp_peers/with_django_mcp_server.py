"""django-mcp-server with a new project's middleware, under daphne. It checks no token.

With its defaults it keeps sessions in the database, runs a toolset's method in a thread and logs each call.
With the argument `lean` it does none of that.
"""

import logging
import sys

from daphne.server import Server
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.core.management import call_command

lean = "lean" in sys.argv
settings.configure(
    SECRET_KEY="for-a-benchmark",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="mcp_server.urls",
    DJANGO_MCP_GLOBAL_SERVER_CONFIG={"stateless": lean},
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "sessions.sqlite3"}},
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

from mcp_server import MCPToolset, mcp_server  # noqa: E402

if lean:
    logging.disable(logging.INFO)

    @mcp_server.tool()
    async def echo(text: str) -> str:
        return text

else:

    class Tools(MCPToolset):
        def echo(self, text: str) -> str:
            return text

    mcp_server.register_mcptoolset(Tools())
    call_command("migrate", "sessions", verbosity=0)

Server(application, [f"tcp:port={sys.argv[1]}:interface=127.0.0.1"]).run()
