import json

import httpx
from playwright.sync_api import expect

from tests.support.browsing import PHONE, accessibility_faults, sideways_overflow


def test_it_gives_a_configuration_that_works_until_it_is_revoked(people, visit):
    page = visit(people.zhang, "/tokens/", width=PHONE)
    page.get_by_label("Token name").fill("Laptop")
    page.get_by_role("button", name="Create token").click()
    page.locator("[data-copy='#configuration']").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    [server] = json.loads(page.evaluate("navigator.clipboard.readText()"))["mcpServers"].values()
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
    assert page.url.startswith(server["url"].removesuffix("mcp"))

    def status():
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        return httpx.post(server["url"], headers=server["headers"], json=message, timeout=60).status_code

    assert status() == 200
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("Laptop", exact=True)).to_have_count(0)
    assert status() == 401
