import pytest
from playwright.sync_api import expect

from tests.support.clients.chat_page import ChatPage
from tests.support.people import hire_namesakes
from tests.support.processes import Portal
from tests.support.stand_ins.model_server import calls, says

pytestmark = pytest.mark.any_database


def test_it_lets_the_person_pick_a_namesake_after_a_reload(people, visit, model):
    hire_namesakes()
    model.script(calls("checkAttendance", employeeId="张伟", month="2025-03"), says("Here."))
    with Portal(MCP_SESSIONS="on", DJANGO_ALLOW_ASYNC_UNSAFE="", **model.settings) as portal:
        chat = ChatPage(page := visit(people.hr, server=portal))
        chat.send("张伟 in March")
        expect(page.get_by_role("heading", name="Please choose")).to_be_visible()

        page.reload()
        page.get_by_label("Which “张伟” do you mean?").select_option(label="E2 张伟 销售部")
        chat.button("Submit").click()

        expect(chat.answers.last).to_have_text("Here.")
        expect(page.locator("main")).to_contain_text("E2")
        expect(page.locator("[data-form]")).to_have_count(0)
        page.close()
