"""How daphne takes in a request's body. It has no setting for this, nor for its class of request."""

from contextlib import suppress
from io import BytesIO
from typing import IO, Any

from daphne import http_protocol

from officeportal.core.outages import storage

# Daphne hands a whole body over without a pause. In its own pieces of 8 KiB, that takes several times as long.
_PIECE_BYTES = 256 * 1024


class PortalRequest(http_protocol.WebRequest):  # type: ignore[misc]
    content: IO[bytes]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Twisted would parse a form on the event loop, and for nothing: Django parses it again, on a thread.
        super().__init__(*args, parsePOSTFormSubmission=False, **kwargs)
        self.server.request_buffer_size = _PIECE_BYTES
        self._refusal: str | None = None

    def handleContentChunk(self, data: bytes) -> None:
        """A large body goes to a temporary file. If that fails, Twisted would hang up without a word."""
        if self._refusal:
            return
        try:
            super().handleContentChunk(data)
            self.content.flush()
        except OSError as error:
            self._refusal = storage.report_full_disk(error)
            if not self._refusal:
                raise
            with suppress(OSError):
                self.content.close()
            self.content = BytesIO()

    def process(self) -> Any:
        if self._refusal:
            return self.basic_error(503, b"Service Unavailable", self._refusal)
        return super().process()


def install() -> None:
    http_protocol.WebRequest = PortalRequest
