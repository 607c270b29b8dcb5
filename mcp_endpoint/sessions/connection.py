"""The conversation with one client in a session, whichever transport carries it."""

from typing import Any

from mcp.server import NotificationOptions
from mcp.server.connection import Connection
from mcp.server.runner import serve_connection
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher
from mcp.shared.subscriptions import ResourceUpdated, ServerEvent

from mcp_endpoint.server import notifying_server
from mcp_endpoint.sessions.subscriber import Subscriber
from mcp_endpoint.transport.refusal import unavailable
from officeportal.accounts.credentials import Credential
from officeportal.core.errors import PortalError


class ClientConnection:
    _connection: Connection

    def __init__(self) -> None:
        self.subscriber = Subscriber(self._tell)

    async def start(self, credential: Credential) -> None:
        try:
            await self.subscriber.start(credential)
        except PortalError as failure:
            raise unavailable(failure.message) from None

    @property
    def is_initialized(self) -> bool:
        return self._connection.client_params is not None

    async def serve(self, incoming: Any, outgoing: Any) -> None:
        """Returns when the transport closes. The SDK's `serve_loop` would not give us the connection to notify on."""
        dispatcher: JSONRPCDispatcher[Any] = JSONRPCDispatcher(
            incoming, outgoing, inline_methods=frozenset({"initialize"})
        )
        self._connection = Connection.for_loop(dispatcher)
        # An EventSource reconnects by itself after a restart, and its client goes on without a new handshake.
        self._connection.initialized.set()
        options = notifying_server.create_initialization_options(NotificationOptions(tools_changed=True))
        await serve_connection(
            notifying_server,
            dispatcher,
            connection=self._connection,
            lifespan_state=self.subscriber,
            init_options=options,
        )

    async def _tell(self, event: ServerEvent) -> None:
        if isinstance(event, ResourceUpdated):
            await self._connection.send_resource_updated(event.uri)
        else:
            await self._connection.send_tool_list_changed()
