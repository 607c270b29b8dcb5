from datetime import date

from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from officeportal.company.models import Employee

# The ways in which 张三 stops being signed in while his chat is open.
ENDINGS = {
    "signed out": lambda: Session.objects.all().delete(),
    "left": lambda: Employee.objects.filter(code="E10086").update(end_date=date(2021, 1, 1)),
    "new password": lambda: User.objects.filter(username="E10086").update(password="another hash"),
}


class ChatPage:
    def __init__(self, page):
        self.page = page
        self.box = page.locator("#message")
        self.questions = page.locator(".question")
        self.answers = page.locator(".prose")
        self.confirm = page.locator("[data-approve=true]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def send(self, message):
        self.box.fill(message)
        self.box.press("Enter")
        expect(self.box).to_have_value("")

    def finish(self):
        expect(self.page.locator("main.busy")).to_have_count(0)

    def ask(self, message):
        self.send(message)
        self.finish()


class Network:
    """Stands between the page and its socket."""

    def __init__(self, page):
        self.is_up = True
        page.route_web_socket("**/ws/assistant/", self._connect)
        page.reload()

    def _connect(self, socket):
        if self.is_up:
            self._socket = socket
            socket.connect_to_server()
        else:
            socket.close()

    def drop(self):
        self.is_up = False
        self._socket.close()
