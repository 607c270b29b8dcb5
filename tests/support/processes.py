"""Real portal processes on loopback."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import ClassVar

import httpx
from django.db import connection

from tests.support.forking import ForkedPython
from tests.support.needs import ROOT

# Making a client loads every root certificate, which takes longer than most requests.
TLS = httpx.create_ssl_context()


def http_request(method, url, *, timeout=30, verify=TLS, **options):
    """On a pool of its own. One that threads share may close an idle connection just as another thread takes it."""
    return httpx.request(method, url, timeout=timeout, verify=verify, **options)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return outcome


def portal_environment(**settings):
    """The environment in which another process uses the test database."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        url = f"sqlite:///{database['NAME']}"
    else:
        url = "postgres://{USER}:{PASSWORD}@{HOST}:{PORT}/{NAME}".format(**database)
    base = {"DATABASE_URL": url, "DJANGO_SETTINGS_MODULE": "tests.support.server_settings", "PYTHONUNBUFFERED": "1"}
    return os.environ | base | settings


def cold_python(command, *, env, stdin=os.devnull, stdout, stderr, cwd=None):
    with open(stdin) as given, open(stdout, "a") as output, open(stderr, "a") as errors:
        return subprocess.Popen([sys.executable, *command], env=env, cwd=cwd, stdin=given, stdout=output, stderr=errors)


def manage(*arguments, input="", cwd=None, checkout=ROOT, **settings):
    with tempfile.TemporaryDirectory(dir=os.environ["OFFICEPORTAL_HOME"]) as folder:
        streams = {name: Path(folder, name) for name in ("stdin", "stdout", "stderr")}
        streams["stdin"].write_text(input)
        # None takes a setting out of the environment.
        environment = {name: value for name, value in portal_environment(**settings).items() if value is not None}
        process = ForkedPython([checkout / "manage.py", *map(str, arguments)], env=environment, cwd=cwd, **streams)
        try:
            assert process.wait(300) is not None, "the command did not end"
        finally:
            process.kill()
        output = (streams[name].read_text() for name in ("stdout", "stderr"))
        return subprocess.CompletedProcess(arguments, process.poll(), *output)


class Portal:
    """`serve` in a process of its own, by default on the test database.

    A `cold` one starts and exits as it does for a company, and shares no memory with others.
    """

    def __init__(self, *arguments, port=None, cold=False, checkout=ROOT, **settings):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = Path(tempfile.mkdtemp(dir=os.environ["OFFICEPORTAL_HOME"])) / "serve.log"
        command = [checkout / "manage.py", "serve", "--port", str(self.port), *arguments]
        start = cold_python if cold else ForkedPython
        self.process = start(command, env=portal_environment(**settings), stdout=self._log, stderr=self._log)
        try:
            wait_until(self._answers)
        except BaseException:
            self.stop()
            raise

    def _answers(self):
        assert self.process.poll() is None, self.output
        try:
            return http_request("GET", f"{self.url}/healthz").is_success
        except httpx.TransportError:
            return False

    @property
    def output(self):
        return self._log.read_text()

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()


class SharedPortal(Portal):
    """One that outlives a test. Its call log is stored a moment late, so the database's reset flushes it first."""

    running: ClassVar = set()

    def __init__(self, **settings):
        super().__init__(DJANGO_SETTINGS_MODULE="tests.support.database.shared_settings", **settings)
        self.running.add(self)

    def flush_call_log(self):
        http_request("GET", f"{self.url}/flush-call-log", headers={"X-Forwarded-Proto": "https"}).raise_for_status()

    def stop(self):
        self.running.discard(self)
        super().stop()
