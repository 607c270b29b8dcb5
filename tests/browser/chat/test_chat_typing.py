import pytest
from playwright.sync_api import expect

from tests.support.stand_ins.model_server import says

pytestmark = pytest.mark.any_database


def test_it_does_not_send_on_the_enter_that_ends_a_composition(chat):
    chat = chat(says("好的。"))
    chat.box.focus()
    keyboard = chat.page.context.new_cdp_session(chat.page)
    keyboard.send("Input.imeSetComposition", {"text": "kaoqin", "selectionStart": 6, "selectionEnd": 6})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "考勤"})
    chat.box.press("Enter")
    expect(chat.questions).to_have_text(["考勤"])


def test_it_does_not_send_on_safaris_key_code_229(chat):
    chat = chat(says("好的。"))
    chat.box.fill("E10086")
    keyboard = chat.page.context.new_cdp_session(chat.page)
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    chat.ask("E10086 的考勤")
    expect(chat.questions).to_have_text(["E10086 的考勤"])


def test_it_breaks_the_line_on_shift_enter_and_keeps_a_draft_over_a_reload(chat):
    chat = chat()
    chat.box.fill("one")
    chat.box.press("Shift+Enter")
    chat.box.press_sequentially("two")
    chat.page.reload()
    expect(chat.box).to_have_value("one\ntwo")


def test_it_keeps_a_message_typed_during_an_answer_and_says_why(chat, gate):
    chat = chat(says("A start", gate))
    chat.send("First")
    expect(chat.answers).to_have_text(["A start"])
    chat.box.fill("Second")
    chat.box.press("Enter")
    expect(chat.page.locator("#toast")).to_contain_text("This answer is not finished.")
    gate.set()
    chat.finish()
    expect(chat.box).to_have_value("Second")


def test_it_keeps_a_message_that_is_too_long(chat):
    chat = chat()
    chat.box.fill("长" * 8001)
    chat.box.press("Enter")
    expect(chat.page.locator("#problem")).to_contain_text("at most 8000 characters")
    expect(chat.box).to_have_value("长" * 8001)
