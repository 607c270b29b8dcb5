"""What a failed request says about its server."""

import httpx2
from django.utils.translation import gettext as _
from mcp import MCPError, types
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from assistant.mcp_client.session import Session
from officeportal.core.text import one_line

# The SDK also makes up errors with these codes, when it cannot read an answer.
_NO_VERDICT = (types.INTERNAL_ERROR, types.PARSE_ERROR, types.INVALID_REQUEST, types.CONNECTION_CLOSED)


class Fault(Exception):
    """Its text is for the person, and holds no address: one may carry a key."""

    def __init__(self, error: BaseException, session: Session) -> None:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        status = error.response.status_code if isinstance(error, httpx2.HTTPStatusError) else session.auth.last_status
        self.timed_out = isinstance(error, TimeoutError | httpx2.TimeoutException)
        # The server has forgotten the session, as after a restart, and so did not look at the request.
        self.session_lost = isinstance(error, SessionNotFoundError)
        self.is_refusal = isinstance(error, MCPError) and not self.session_lost and error.code not in _NO_VERDICT
        self.never_sent = isinstance(error.__cause__ or error, httpx2.ConnectError) or status in (401, 403, 429)
        super().__init__(self._words(error, status))

    def _words(self, error: BaseException, status: int) -> str:
        if self.timed_out:
            return _("it did not answer in time")
        if isinstance(error, ConnectionClosedError | httpx2.RequestError):
            return _("the connection failed")
        if isinstance(error, OSError):
            return _("its program could not be started")
        if status >= 400 and not self.is_refusal:
            return _("it answered HTTP %(status)d") % {"status": status}
        if isinstance(error, MCPError) and error.code != types.PARSE_ERROR:
            return one_line(error.message[:1000])
        return _("its answer was not valid MCP")
