"""The portal as the conformance suite meets it: the real view, with fixtures added and a token filled in.

This module is the settings of that process too.
"""

import os
from functools import cache

from tests.support.server_settings import *  # noqa: F403

ASGI_APPLICATION = f"{__name__}.application"


def _add(server, method, key, fixtures):
    own = server.get_request_handler(method)

    async def handle(context, params):
        return await fixtures.get(getattr(params, key), own.handler)(context, params)

    server.add_request_handler(method, own.params_type, handle)


def _watch_a_room_instead(server):
    """So that the portal's own handlers answer for the suite's resource."""
    for method in ("resources/subscribe", "resources/unsubscribe"):
        own = server.get_request_handler(method)

        async def handle(context, params, own=own):
            return await own.handler(context, params.model_copy(update={"uri": "office://rooms/A301/schedule"}))

        _add(server, method, "uri", {"test://watched-resource": handle})


@cache
def _portal():
    from mcp import types

    from mcp_endpoint.calls import dispatch
    from mcp_endpoint.server import notifying_server, server
    from officeportal import asgi
    from tests.interop import conformance_fixtures as fixtures

    async def list_tools(context, params):
        added = [types.Tool(name=name, description=name, input_schema={"type": "object"}) for name in fixtures.TOOLS]
        return types.ListToolsResult(tools=[*(await dispatch.list_tools(context, params)).tools, *added])

    async def accept(context, params):
        return types.EmptyResult()

    for each in (server, notifying_server):
        _add(each, "tools/call", "name", fixtures.TOOLS)
        _add(each, "prompts/get", "name", fixtures.PROMPTS)
        _add(each, "resources/read", "uri", fixtures.RESOURCES)
        each.add_request_handler("tools/list", types.PaginatedRequestParams, list_tools)
        each.add_request_handler("logging/setLevel", types.SetLevelRequestParams, accept)
    _watch_a_room_instead(notifying_server)
    return asgi.application


async def application(scope, receive, send):
    token = (b"authorization", os.environ["CONFORMANCE_AUTHORIZATION"].encode())
    await _portal()(scope | {"headers": [*scope["headers"], token]}, receive, send)
