"""Pages as a signed-in person gets them, without a browser."""

from bs4 import BeautifulSoup
from django.test import Client

_READ_OUT = ("title", "aria-label", "placeholder", "alt")


class Page(BeautifulSoup):
    status = 200

    def __init__(self, markup):
        super().__init__(markup, "html.parser")

    def texts(self, selector):
        return [" ".join(each.get_text(" ").split()) for each in self.select(selector)]

    @property
    def problems(self):
        return self.texts(".notice:is(.danger, .error, .warning), .errorlist")

    @property
    def wording(self):
        """All that a person reads or a screen reader says, but for code and other languages' names."""
        skipped = {id(each) for tag in self.select("code, pre, bdi, textarea, body [lang]") for each in tag.descendants}
        strings = [each for each in self.strings if id(each) not in skipped]
        labels = [each.get(name, "") for each in self.find_all() for name in _READ_OUT]
        buttons = [each.get("value", "") for each in self.select("input[type=submit]")]
        return {text.strip() for text in [*strings, *labels, *buttons]} - {""}


class Reader:
    def __init__(self, user, language="en", **headers):
        self.client = Client(headers={"Accept-Language": language, **headers})
        if user:
            self.client.force_login(user, "officeportal.accounts.backends.EmployeeBackend")

    def get(self, path, **query):
        return self._page(self.client.get(path, query, follow=True))

    def post(self, path, **form):
        return self._page(self.client.post(path, form, follow=True))

    def _page(self, response):
        page = Page(response.text)
        page.status = response.status_code
        return page
