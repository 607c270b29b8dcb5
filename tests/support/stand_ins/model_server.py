"""A scripted OpenAI-compatible server on loopback. Like the strictest providers, it answers 400 to a broken request.

with ModelServer(calls("checkAttendance", month="2025-03"), says("Twenty days.")) as model:
    with Portal(**model.settings): ...          # another process
    with override_settings(**model.settings):   # this one
"""

import itertools
import json
import re
import threading
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_call_numbers = itertools.count(1)
USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


@dataclass
class Answer:
    # A dict is sent as an event and bytes as they are. A number is a pause in seconds, and an Event is waited for.
    pieces: list
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/event-stream"})


def chunk(finish_reason=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": [choice]}


def stream(*pieces, finish="stop"):
    return Answer([*pieces, chunk(finish), chunk() | {"choices": [], "usage": USAGE}, b"data: [DONE]\n\n"])


def says(*pieces, finish="stop"):
    """Text in pieces, with pauses (numbers) or gates (threading.Event) between them."""
    return stream(*(chunk(content=each) if isinstance(each, str) else each for each in pieces), finish=finish)


def call_delta(name=None, arguments=None, **fields):
    function = {key: value for key, value in {"name": name, "arguments": arguments}.items() if value is not None}
    return chunk(tool_calls=[{"function": function, **fields}])


def calls_all(*calls, finish="tool_calls"):
    """Each call is (name, arguments), and its arguments arrive in two pieces."""
    pieces = []
    for index, (name, arguments) in enumerate(calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        pieces.append(call_delta(name, text[:3], index=index, id=f"call_{next(_call_numbers)}", type="function"))
        pieces.append(call_delta(arguments=text[3:], index=index))
    return stream(*pieces, finish=finish)


def calls(name, /, **arguments):
    return calls_all((name, arguments))


def fails(status, message="It failed.", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    body = json.dumps({"error": {"message": message}}).encode()
    return Answer([body], status, {"Content-Type": "application/json", **headers})


def refuses(status, message, **fields):
    """With a provider's own `code` or `type`."""
    return replace(fails(status), pieces=[json.dumps({"error": {"message": message, **fields}}).encode()])


def schema_faults(schema):
    branches = [*schema.get("anyOf", []), *schema.get("oneOf", [])] if isinstance(schema, dict) else []
    if not isinstance(schema, dict) or ("type" in schema) == bool(branches):
        yield "a schema has no type, or has one beside anyOf"
        return
    for each in [*branches, *schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from schema_faults(each)


def _history_faults(messages):
    waiting = []
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                yield "a tool message has no call before it"
            waiting = [each for each in waiting if each != message["tool_call_id"]]
            continue
        if waiting:
            yield "a call has no result"
        made = message.get("tool_calls", [])
        waiting = [call["id"] for call in made]
        if len(set(waiting) - {""}) < len(made):
            yield "call IDs are missing or repeated"
        if message["role"] == "assistant" and not (made or message["content"]):
            yield "an assistant message is empty"
        if any(not call["function"]["arguments"].startswith("{") for call in made):
            yield "arguments are not JSON"
    if waiting:
        yield "a call has no result"


def faults(request):
    yield from _history_faults(request["messages"])
    if request.get("tools") == [] or "tool_choice" in request:
        yield "tools is empty, or tool_choice is forced"
    for tool in request.get("tools", []):
        if not re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_-]{0,63}", tool["function"]["name"]):
            yield "a tool's name is not allowed"
        if re.search(r'"(\$defs|\$ref|pattern|maxLength)": ["{\d]', json.dumps(tool["function"]["parameters"])):
            yield "a schema is not plain"
        yield from schema_faults(tool["function"]["parameters"])


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.server.paths.append(self.path)
        answer = self.server.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers)
        try:
            self.send_response(answer.status)
            for name, value in (answer.headers | {"Transfer-Encoding": "chunked"}).items():
                self.send_header(name, value)
            self.end_headers()
            for piece in [*answer.pieces, b""]:
                self._send(piece)
        except OSError:
            self.close_connection = True

    def _send(self, piece):
        if isinstance(piece, threading.Event):
            piece.wait(120)
        elif isinstance(piece, int | float):
            self.server.closing.wait(piece)
        else:
            data = piece if isinstance(piece, bytes) else f"data: {json.dumps(piece)}\n\n".encode()
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    """Gives its answers in order, then `otherwise`. Any of them may be a function of the request."""

    request_queue_size = 512

    def __init__(self, *answers, otherwise=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.settings = {"LLM_BASE_URL": self.url, "LLM_API_KEY": "sk-scripted-secret", "LLM_MODEL": "scripted"}
        self.script(*answers, otherwise=otherwise)

    def script(self, *answers, otherwise=None):
        """Replaces the script, and forgets the requests so far."""
        self._answers = iter(answers)
        self._otherwise = otherwise or fails(400, "The script has run out.")
        self.requests = []
        self.headers = []
        self.paths = []

    def answer(self, request, headers):
        self.requests.append(request)
        self.headers.append(headers)
        if fault := next(faults(request), None):
            return fails(400, fault)
        answer = next(self._answers, self._otherwise)
        return answer(request) if callable(answer) else answer

    def handle_error(self, request, client_address):
        """A client that hangs up is part of many tests."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()
