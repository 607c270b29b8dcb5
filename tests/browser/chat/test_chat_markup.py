import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.people import call, hire
from tests.support.stand_ins.model_server import calls, calls_all, says

pytestmark = pytest.mark.any_database


class _Recording(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.hits.append(self.path)
        self.send_response_only(200)
        self.end_headers()


@pytest.fixture
def elsewhere():
    """Another site, on loopback, which notes what it is asked for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Recording) as server:
        server.hits, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_it_shows_markup_from_a_model_a_name_or_a_subject_as_text(chat, browser, slot, elsewhere):
    markup = f"<img src={elsewhere.url}/tag>"
    text = f"{markup} ![chart]({elsewhere.url}/md) [open](javascript:window.ran=1) <script>window.ran=1</script>"
    author = hire("E30001", markup)
    call(author, "bookMeetingRoom", **slot, subject=text[:100])
    chat = chat(
        calls_all(("queryRoomSchedule", {"roomId": "A101", "date": slot["date"]}), ("findEmployees", {})),
        says(*text.partition("src")),
        calls("bookMeetingRoom", **slot | {"roomId": "B201"}, subject=text[:100]),
        user=author,
    )
    chat.ask(text)
    chat.ask("Book another")
    for _ in ("as it streamed", "as it was stored"):
        for place in (".question", ".prose", ".call .card", ".action", ".conversation", ".account"):
            expect(chat.page.locator(place).first).to_contain_text(markup)
        expect(chat.page.locator("main img, aside .conversation img, main script, .prose a")).to_have_count(0)
        assert chat.page.evaluate("window.ran") is None
        chat.page.reload()
    assert elsewhere.hits == []

    # As HTML, the same text does both.
    with browser.new_page() as unguarded:
        unguarded.goto(elsewhere.url)
        unguarded.set_content(text)
        assert (unguarded.evaluate("window.ran"), "/tag" in elsewhere.hits) == (1, True)
