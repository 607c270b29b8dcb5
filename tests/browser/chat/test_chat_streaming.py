import pytest
from playwright.sync_api import expect

from assistant.models import Turn
from tests.support.clients.chat_page import Network
from tests.support.processes import wait_until
from tests.support.stand_ins.model_server import calls, fails, says

pytestmark = pytest.mark.any_database


def test_it_streams_markdown_and_copies_it(chat, gate):
    pieces = ["**注意", "：**张三\n\n| 姓名 | 迟到 |\n|---|--:|\n| 张三 | 2 |\n", "| 李四 | 0 |"]
    chat = chat(says(*pieces[:2], gate, pieces[2]))
    chat.send("谁迟到了？")
    expect(chat.answers.locator("td")).to_have_text(["张三", "2"])
    expect(chat.answers.locator("strong")).to_have_text("注意：")
    gate.set()
    chat.button("Copy").click()
    expect(chat.answers.locator("td")).to_have_text(["张三", "2", "李四", "0"])
    expect(chat.page.locator("#toast")).to_have_text("Copied")
    assert chat.page.evaluate("navigator.clipboard.readText()") == "".join(pieces)


def test_it_loses_nothing_to_a_reload_in_mid_answer(chat, gate):
    chat = chat(calls("findEmployees", query="李四"), says("First half, ", gate, "second half."))
    chat.send("Who is Li?")
    expect(chat.answers).to_have_text(["First half,"])
    chat.page.reload()
    expect(chat.answers).to_have_text(["First half,"])
    expect(chat.page.locator(".call")).to_have_count(1)
    expect(chat.button("Stop")).to_be_visible()
    gate.set()
    expect(chat.answers).to_have_text(["First half, second half."])
    expect(chat.questions).to_have_text(["Who is Li?"])


@pytest.mark.parametrize("ends_meanwhile", [False, True])
def test_it_loses_nothing_to_a_dropped_socket(chat, gate, ends_meanwhile):
    chat = chat(says("First half, ", gate, "second half."), says("Still here."))
    network = Network(chat.page)
    chat.send("Hello")
    expect(chat.answers).to_have_text(["First half,"])
    network.drop()
    expect(chat.page.locator("#offline")).to_be_visible()
    if ends_meanwhile:
        gate.set()
        wait_until(Turn.objects.filter(status="answered").exists)
    network.is_up = True
    expect(chat.page.locator("#offline")).to_be_hidden()
    gate.set()
    chat.finish()
    chat.ask("And now?")
    expect(chat.answers).to_have_text(["First half, second half.", "Still here."])


def test_it_sends_what_was_typed_offline_once_it_is_back(chat):
    chat = chat(says("One."), says("Two."))
    network = Network(chat.page)
    chat.ask("First")
    network.drop()
    expect(chat.page.locator("#offline")).to_be_visible()
    chat.box.fill("Second")
    chat.box.press("Enter")
    network.is_up = True
    expect(chat.answers).to_have_text(["One.", "Two."])
    expect(chat.box).to_have_value("")


def test_it_stops_an_answer_and_retries_it(chat, gate):
    chat = chat(says("A start", gate, " that never ends."), says("A whole answer."))
    chat.send("Hello")
    expect(chat.answers).to_have_text(["A start"])
    chat.button("Stop").click()
    chat.button("Retry").click()
    expect(chat.answers.last).to_have_text("A whole answer.")
    chat.finish()
    live = chat.page.locator("#turns").inner_text()
    chat.page.reload()
    assert chat.page.locator("#turns").inner_text() == live
    expect(chat.button("Retry")).to_be_hidden()


def test_it_says_why_the_model_failed(chat):
    chat = chat(fails(401))
    chat.ask("Hello")
    expect(chat.page.locator(".turn .notice.error")).to_contain_text("LLM_API_KEY")
    expect(chat.button("Retry")).to_be_visible()


def test_it_shows_a_long_answer_from_its_start_and_follows_it_on_request(chat, gate):
    chat = chat(says("A line.\n\n" * 60, "The middle.\n\n", gate, "A line.\n\n" * 30, "The end."))
    chat.send("Hello")
    expect(chat.answers).to_contain_text("The middle.")
    expect(chat.questions).to_be_in_viewport()
    chat.button("Go to the end").click()
    gate.set()
    expect(chat.answers.get_by_text("The end.")).to_be_in_viewport()
    expect(chat.button("Go to the end")).to_be_hidden()


def test_it_leaves_a_reader_where_they_scrolled_to(chat, gate):
    chat = chat(says("A line.\n\n" * 60), says("A start.\n\n", gate, "A line.\n\n" * 60))
    chat.ask("First")
    chat.send("Second")
    expect(chat.answers.last).to_have_text("A start.")
    expect(chat.questions.last).to_be_in_viewport()
    chat.page.locator("#scroller").hover()
    chat.page.mouse.wheel(0, -9000)
    expect(chat.questions.first).to_be_in_viewport()
    gate.set()
    chat.finish()
    expect(chat.questions.first).to_be_in_viewport()
