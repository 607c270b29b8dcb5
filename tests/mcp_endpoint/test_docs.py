import json
import os
import re
import subprocess
import sys

import pytest

from mcp_endpoint.checks import check_tool_modules
from mcp_endpoint.registry import all_tools
from officeportal.accounts.tokens import issue_token
from tests.mcp_endpoint import reference
from tests.support.clients.mcp import Caller, text_of
from tests.support.companies import Company
from tests.support.needs import ROOT


def test_it_has_a_current_tool_reference():
    assert reference.PAGE.read_text() == reference.page(), "Run python -m tests.mcp_endpoint.reference"


def test_it_serves_the_example_of_an_app_that_adds_tools(tmp_path, monkeypatch, empty_database):
    (tmp_path / "visitors").mkdir()
    (tmp_path / "visitors/__init__.py").touch()
    page = (ROOT / "docs/extending.md").read_text()
    for name, text in re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)```", page, re.MULTILINE | re.DOTALL):
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    company = Company(tmp_path / "home", PYTHONPATH=str(tmp_path))
    company.start_from(empty_database)
    company.run("makemigrations", "visitors")
    company.run("migrate")
    with company.serve() as portal:
        people = "User.objects.create(username='host'), User.objects.create(username='other')"
        script = f"from officeportal.accounts.tokens import issue_token; print(*map(issue_token, [{people}]))"
        tokens = company.run("shell", "-v0", "-c", script).split()
        host, other = (Caller(portal, headers={"Authorization": f"Bearer {token}"}) for token in tokens)
        asked = {"name": "expectVisitor", "arguments": {"name": "孙先生", "visitDate": "2199-01-01"}}
        preview = host.result("tools/call", asked | {"_meta": {"officeportal/preview": True}})
        assert preview["_meta"]["officeportal/summary"] == "Expect a visitor\n- Visitor: 孙先生\n- Date: 2199-01-01"
        visit = host.call("expectVisitor", name="赵先生", visitDate="2199/1/2")["structuredContent"]
        assert visit == {"name": "赵先生", "visitDate": "2199-01-02"}
        assert [each.call("listVisitors")["structuredContent"]["items"] for each in (host, other)] == [[visit], []]
        assert text_of(host.call("expectVisitor", name="钱女士", visitDate="2020-01-02")).startswith(
            "That date is over"
        )


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import nothing_of_this_name", "nothing_of_this_name"),
        ("@tool('Twin')\ndef clock_in(actor) -> Result: 'Takes a name that is taken.'", "clockIn"),
        ("@tool('Untyped')\ndef untyped(actor, day) -> Result: 'Has no type for its argument.'", "untyped"),
        ("@tool('Loose')\ndef loose(actor) -> dict: 'Returns no Result.'", "loose"),
    ],
)
def test_it_names_a_tool_module_that_cannot_be_served(tmp_path, monkeypatch, settings, request, source, cause):
    imports = "from mcp_endpoint.fields import Result\nfrom mcp_endpoint.registry import tool\n"
    (tmp_path / f"with_{cause}.py").write_text(imports + source)
    monkeypatch.syspath_prepend(tmp_path)
    settings.MCP_TOOL_MODULES = [*settings.MCP_TOOL_MODULES, f"with_{cause}"]
    all_tools.cache_clear()
    request.addfinalizer(all_tools.cache_clear)
    (error,) = check_tool_modules()
    assert cause in error.hint


def test_it_runs_the_example_of_a_python_client(portal, people):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/mcp.md").read_text(), re.DOTALL)
    command = [sys.executable, "-c", example.replace("https://office.example.com", portal.url)]
    assert subprocess.check_output(command, env=os.environ | {"TOKEN": issue_token(people.li)}, timeout=120) == b"21\n"


@pytest.mark.parametrize("key", ["mcpServers", "servers"])
def test_it_connects_with_the_example_of_a_clients_file(portal, people, key):
    page = (ROOT / "docs/mcp.md").read_text().replace("https://office.example.com", portal.url)
    examples = re.findall(r"```json\n(.*?)```", page.replace("opt_…", issue_token(people.li)), re.DOTALL)
    entry = next(example[key] for example in map(json.loads, examples) if key in example)["office-tools"]

    caller = Caller(portal, headers=entry["headers"])

    assert (entry["type"], entry["url"], "clockIn" in caller.tool_names()) == ("http", caller.url, True)
