"""Real portal processes on loopback."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
from django.db import connection

from tests.support.needs import ROOT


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


def manage(*arguments, input=None, **settings):
    return subprocess.run(
        [sys.executable, ROOT / "manage.py", *map(str, arguments)],
        env=portal_environment(**settings),
        input=input,
        capture_output=True,
        text=True,
        timeout=300,
    )


class Portal:
    """`serve` in a process of its own, by default on the test database."""

    def __init__(self, *arguments, port=None, **settings):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = Path(tempfile.mkdtemp(dir=os.environ["OFFICEPORTAL_HOME"])) / "serve.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, ROOT / "manage.py", "serve", "--port", str(self.port), *arguments],
                env=portal_environment(**settings),
                stdout=log,
                stderr=log,
            )
        try:
            wait_until(self._answers)
        except BaseException:
            self.stop()
            raise

    def _answers(self):
        assert self.process.poll() is None, self.output
        try:
            return httpx.get(f"{self.url}/healthz", timeout=30).is_success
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
