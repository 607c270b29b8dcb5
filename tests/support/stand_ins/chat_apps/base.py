"""What the chat apps' stand-ins share: servers on loopback, and the records that a test reads."""

import json
import logging
import threading
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

# Tests search the log for secrets, and should find only the portal's own lines.
SILENT = logging.Logger("silent", logging.CRITICAL + 1)


@dataclass
class Sent:
    to: str
    text: str
    buttons: list = field(default_factory=list)
    # What each button sends back.
    values: list = field(default_factory=list)
    is_in_group: bool = False
    id: str = field(default_factory=lambda: token_hex(8))


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: dict
    body: dict
    size: int


class ChatAppStandIn:
    """A subclass has `say`, `on_frame` and `refusals`, and `answer` if its vendor has an HTTP API."""

    name = ""
    setting_names = ()

    def __init__(self, tls=None):
        self.directory = {}
        self.secrets = []
        self.sent = []
        self.opened = 0
        self.refuse_credentials = False
        # New connections stay open, and send nothing, not even a pong.
        self.is_silent = False
        # Recipients that the vendor does not know.
        self.unknown = set()
        # What clients sent: HTTP calls, and decoded frames.
        self.calls, self.frames = [], []
        self.app_id, self.secret = f"{self.name}-app", self.new_secret()
        self._tickets, self._tokens, self._acknowledged = set(), set(), set()
        self._sockets, self._opening = [], set()
        self._refusals = deque()
        self._taken = Counter()
        self._changed = threading.Condition()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self._websockets = serve(
            self._serve_socket,
            "127.0.0.1",
            0,
            ssl=tls,
            process_request=self._check_handshake,
            logger=SILENT,
            ping_interval=None,
            close_timeout=1,
        )
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.socket_url = f"{'wss' if tls else 'ws'}://127.0.0.1:{self._websockets.socket.getsockname()[1]}"

    @property
    def settings(self):
        return dict(zip(self.setting_names, (self.app_id, self.secret, self.url), strict=True))

    @property
    def connections(self):
        return len(self._sockets)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        threading.Thread(target=self._websockets.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.drop()
        self._websockets.shutdown()
        self._http.shutdown()
        self._http.server_close()

    def next_to(self, recipient, seconds=30):
        def untaken():
            return [sent for sent in self.sent if sent.to == recipient][self._taken[recipient] :]

        with self._changed:
            found = self.wait_for(untaken, f"a message to {recipient}", seconds)[0]
            self._taken[recipient] += 1
        return found

    def drop(self, code=1001):
        with self._changed:
            # A client knows that it has connected a moment before the server does.
            self._changed.wait_for(lambda: not self._opening, 5)
            sockets, self._sockets = self._sockets, []
        for socket in sockets:
            socket.close(code)

    def expire_tokens(self):
        self._tokens.clear()

    def refuse_sends(self, kind, times=1):
        self._refusals.extend([self.refusals[kind]] * times)

    def wait_for(self, find, what, seconds=30):
        with self._changed:
            found = self._changed.wait_for(find, seconds)
        assert found, f"{self.name} waited {seconds} s for {what}. It was sent {self.sent}"
        return found

    def push(self, *frames, acknowledgement=None):
        """Sends frames on the newest connection, and again on the next if that one ends unacknowledged."""
        while True:
            socket = self.wait_for(lambda: self._sockets[-1:], "a connection", 60)[0]
            try:
                for frame in frames:
                    socket.send(frame)
            except ConnectionClosed:
                self._remove(socket)
                continue
            if acknowledgement is None or self._is_acknowledged(acknowledgement, socket):
                return

    def _is_acknowledged(self, frame_id, socket):
        self.wait_for(lambda: frame_id in self._acknowledged or socket not in self._sockets, "an acknowledgement")
        return frame_id in self._acknowledged

    def new_secret(self, kept_in=None):
        secret = token_hex(16)
        self.secrets.append(secret)
        if kept_in is not None:
            kept_in.add(secret)
        return secret

    def accepts(self, app_id, secret):
        return (app_id, secret) == (self.app_id, self.secret) and not self.refuse_credentials

    def next_refusal(self):
        return self._refusals.popleft() if self._refusals else None

    def answer(self, call):
        return 404, {}

    def on_open(self, socket):
        self._opening.discard(socket)
        self._sockets.append(socket)
        self.opened += 1

    def _check_handshake(self, socket, request):
        with self._changed:
            ticket = dict(parse_qsl(urlsplit(request.path).query)).get("ticket")
            if ticket not in self._tickets:
                return socket.respond(401, f"Unknown ticket {ticket}")
            self._tickets.remove(ticket)
            self._opening.add(socket)
        return None

    def _serve_socket(self, socket):
        if self.is_silent:
            socket.protocol.send_frame = lambda frame: None
        try:
            self._locked(self.on_open, socket)
            with suppress(ConnectionClosed):
                for frame in socket:
                    self._locked(self.on_frame, socket, frame)
        finally:
            self._remove(socket)

    def _remove(self, socket):
        with suppress(ValueError):
            self._locked(lambda: self._sockets.remove(socket))

    def _locked(self, function, *arguments):
        with self._changed:
            self._changed.notify_all()
            return function(*arguments)

    def serve_call(self, call):
        self.calls.append(call)
        return self._locked(self.answer, call)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url, headers = urlsplit(self.path), {name.lower(): value for name, value in self.headers.items()}
        call = Call(self.command, url.path, dict(parse_qsl(url.query)), headers, json.loads(raw or "{}"), len(raw))
        # Feishu's own SDK asks for its token with no type at all.
        if not headers.get("content-type", "application/json").startswith("application/json"):
            status, answer = 415, {}
        else:
            status, answer = self.server.stand_in.serve_call(call)
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass
