from playwright.sync_api import expect


class ChatPage:
    def __init__(self, page):
        self.page = page
        self.box = page.locator("#message")
        self.questions = page.locator(".question")
        self.answers = page.locator(".prose")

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
