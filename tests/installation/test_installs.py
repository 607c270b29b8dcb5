"""Installs the portal as a company would, from the package index."""

import os
import re
import subprocess
import sys

import httpx
import pytest

from tests.support.companies import MAIN_QUESTION
from tests.support.needs import ROOT
from tests.support.processes import wait_until

pytestmark = pytest.mark.slow


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(params=["wheel", "git"])
def officeportal(request, tmp_path):
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        [source] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--quiet", "--no-compile", source)
    return tmp_path / "venv/bin/officeportal"


def test_it_does_the_main_job_outside_the_checkout(officeportal, tmp_path):
    place = {"cwd": tmp_path, "env": {"PATH": os.environ["PATH"], "OFFICEPORTAL_HOME": str(tmp_path / "home")}}
    log = tmp_path / "serve.log"
    with log.open("w") as output:
        server = subprocess.Popen([officeportal, "serve", "--demo", "--port", "0"], stdout=output, **place)
    try:
        wait_until(lambda: "Password" in log.read_text() or server.poll())
        url, password = re.search(r"(http\S+).*Password: (\w+)", log.read_text(), re.DOTALL).groups()
        token = run(officeportal, "create_token", "hr", **place).strip()
        with httpx.Client(base_url=url, follow_redirects=True, timeout=60) as client:
            check_pages(client, password)
        headers = {"Authorization": f"Bearer {token}"}
        answer = httpx.post(f"{url}api/assistant/chat", json={"message": MAIN_QUESTION}, headers=headers, timeout=60)
    finally:
        server.kill()
        server.wait()

    [call] = answer.json()["toolCalls"]
    assert (call["name"], call["result"]["overtimeHours"]) == ("checkAttendance", 8.5)
    assert "迟到" in answer.json()["response"]


def check_pages(client, password):
    assert "还没有密码" in client.get("/").text
    form = {"username": "hr", "password": password, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
    client.post("/accounts/login/", data=form)
    for path in ("/", "/attendance/", "/requests/", "/rooms/", "/tokens/", "/admin/", "/api/docs/"):
        page = client.get(path)
        assert (page.status_code, page.url.path) == (200, path)
        files = set(re.findall(r'"(/static/[^"#]+)', page.text))
        assert {client.get(file).status_code for file in files} == {200}
