"""The slow imports that read no setting. `forking` loads them once."""

import gc
from importlib import import_module

LIBRARIES = """
anyio autobahn.twisted.websocket bs4 charset_normalizer cryptography.hazmat.primitives.serialization dateutil.rrule
django.contrib.admin django.contrib.postgres.fields django.core.handlers.asgi django.core.mail django.core.management
django.db.migrations.executor django.db.models django.template.defaulttags django.test django.views.generic environ
holidays.countries.china httpcore httpx httpx2 icalendar jsonschema jwcrypto.jwt markdown_it mcp mcp.client.sse
mcp.server.streamable_http_manager oauthlib.oauth2 oauthlib.openid openai opentelemetry.sdk.metrics
opentelemetry.sdk.trace psycopg psycopg_pool pygments.lexers redis redis.asyncio requests rich.console rich.markdown
time_machine twisted.internet.asyncioreactor twisted.internet.endpoints twisted.web.http xlsxwriter yaml
"""

gc.disable()
for name in LIBRARIES.split():
    import_module(name)
gc.freeze()
gc.enable()
