"""Twisted would parse each form on the event loop, where a large one holds up every other request."""

import socket
from contextlib import contextmanager

import httpx
import pytest

from tests.support.forking import ForkedPython
from tests.support.processes import Portal, free_port, portal_environment, wait_until

pytestmark = pytest.mark.any_database

WATCHING = """
from twisted.web.http import Request

from tests.support.server_settings import *

received = Request.requestReceived


def tell_fields(request, method, *rest):
    received(request, method, *rest)
    if method == b"POST":
        print("Twisted parsed", list(request.args))


Request.requestReceived = tell_fields
"""


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def by_serve(folder, **settings):
    with Portal(**settings) as portal:
        yield portal.url, lambda: portal.output


@contextmanager
def by_daphne(folder, **settings):
    script, log, port = folder / "run_daphne.py", folder / "log", free_port()
    script.write_text("from daphne.cli import CommandLineInterface\nCommandLineInterface.entrypoint()")
    log.touch()
    command = [script, "--port", port, "officeportal.asgi:application"]
    process = ForkedPython(command, env=portal_environment(**settings), stdout=log, stderr=log)
    try:
        wait_until(lambda: listens(port) or process.poll() is not None)
        yield f"http://127.0.0.1:{port}", log.read_text
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize("started", [by_serve, by_daphne])
def test_it_leaves_forms_to_django(transactional_db, tmp_path, started):
    (tmp_path / "watching.py").write_text(WATCHING)
    settings = {"PYTHONPATH": str(tmp_path), "DJANGO_SETTINGS_MODULE": "watching"}

    with started(tmp_path, **settings) as (url, output), httpx.Client(base_url=url) as client:
        form = {"csrfmiddlewaretoken": client.get("/accounts/login/").cookies["csrftoken"]}
        for language, files in (("en", None), ("zh-hans", {"file": b"x" * 3_000_000})):
            answer = client.post("/i18n/setlang/", data=form | {"language": language}, files=files)
            assert answer.cookies["django_language"] == language

        assert [line for line in output().splitlines() if "Twisted parsed" in line] == ["Twisted parsed []"] * 2
