"""One person's browser, and checks on the page that it shows."""

import re

from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client

DESK, PHONE = 1280, 375


class Visitor:
    """`expected` is a pattern for console errors that the test brings about, such as "status of 404".

    Other options go to Playwright's context. Service workers are off unless asked for, since each costs a process.
    """

    def __init__(self, browser, url, user, *, language="en", width=DESK, theme="light", expected=None, **options):
        self.url = url
        self.expected = expected
        self.faults = []
        self.context = browser.new_context(
            base_url=url,
            locale={"en": "en-GB", "zh-hans": "zh-CN"}[language],
            viewport={"width": width, "height": 800},
            color_scheme=theme,
            reduced_motion="reduce",
            **{"permissions": ["clipboard-read", "clipboard-write"], "service_workers": "block"} | options,
        )
        self.context.on("console", self._check_log)
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.context.on("request", self._check_address)
        if user:
            self._sign_in(user)

    def _sign_in(self, user):
        client = Client()
        client.force_login(user, "officeportal.accounts.backends.EmployeeBackend")
        name = settings.SESSION_COOKIE_NAME
        self.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": self.url}])

    def _check_log(self, message):
        if message.type == "error" and not (self.expected and re.search(self.expected, message.text)):
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _check_address(self, request):
        if not request.url.startswith((f"{self.url}/", "data:", "blob:")):
            self.faults.append(f"a request to {request.url}")

    def open(self, path):
        page = self.context.new_page()
        page.goto(path)
        return page


def accessibility_faults(page):
    """What axe-core rates serious or critical."""
    # Axe's preloading fetches the stylesheets again, for rules that do not apply here.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    return [
        f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}"
        for rule in found
        for node in rule["nodes"]
        if rule["impact"] in ("serious", "critical")
    ]


def sideways_overflow(page):
    """By how many pixels the page is wider than its window."""
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
