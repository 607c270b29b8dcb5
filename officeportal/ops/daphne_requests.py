"""How daphne takes in a request's body. It has no setting for this, nor for its class of request."""

from typing import Any

from daphne import http_protocol

# Daphne hands a whole body over without a pause. In its own pieces of 8 KiB, that takes several times as long.
_PIECE_BYTES = 256 * 1024


class PortalRequest(http_protocol.WebRequest):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Twisted would parse a form on the event loop, and for nothing: Django parses it again, on a thread.
        super().__init__(*args, parsePOSTFormSubmission=False, **kwargs)
        self.server.request_buffer_size = _PIECE_BYTES


def install() -> None:
    http_protocol.WebRequest = PortalRequest
