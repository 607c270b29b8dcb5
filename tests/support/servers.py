"""PostgreSQL, Redis and nginx servers of a test's own, on loopback, which it may stop and start again."""

import glob
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg
import redis

from tests.support.needs import ROOT, need, need_program
from tests.support.processes import free_port, wait_until


class _Server:
    user = None
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.folder = tempfile.mkdtemp(prefix="officeportal-server-")

    def start(self):
        self.process = subprocess.Popen(
            self.command, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        wait_until(self._answers)

    def _answers(self):
        assert self.process.poll() is None, f"{self.command[0]} ended"
        try:
            self.ping()
        except (psycopg.OperationalError, redis.ConnectionError, ConnectionRefusedError):
            return False
        return True

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)


class RedisServer(_Server):
    def __init__(self):
        program = need_program("redis-server")
        super().__init__()
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def ping(self):
        with redis.Redis.from_url(self.url) as client:
            client.ping()


def _nginx_examples(page):
    return re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


class NginxServer(_Server):
    """Runs the configuration that the docs give, with its own ports and certificate.

    With a second process, it is changed as the page about MCP sessions says.
    """

    def __init__(self, portal_port, second_port=None):
        # Debian keeps it off an ordinary user's PATH.
        nginx = need(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx is not installed")
        openssl = need_program("openssl")
        super().__init__()
        self.url, self.certificate = f"https://127.0.0.1:{self.port}", f"{self.folder}/office.pem"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout office.key -out office.pem"
        names = "-subj /CN=office -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([openssl, *request.split(), *names.split()], cwd=self.folder, check=True, capture_output=True)
        site = "".join(_nginx_examples("operations.md"))
        if second_port:
            (upstream,) = _nginx_examples("mcp-sessions.md")
            site = upstream.replace(":7091;", f":{second_port};") + site.replace("//127.0.0.1:7090", "//officeportal")
        plain_port = free_port()
        self.plain_url = f"http://127.0.0.1:{plain_port}"
        own = {"listen 443": f"listen 127.0.0.1:{self.port}", ":7090;": f":{portal_port};", "/etc/ssl": self.folder}
        for documented, replacement in (own | {"listen 80;": f"listen 127.0.0.1:{plain_port};"}).items():
            assert documented in site
            site = site.replace(documented, replacement)
        folders = "".join(f"{each}_temp_path {each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        Path(self.folder, "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {site} }}"
        )
        self.command = [nginx, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    def ping(self):
        socket.create_connection(("127.0.0.1", self.port)).close()


def postgres_program(name):
    # Debian keeps the server's programs off PATH.
    folders = [os.environ["PATH"], *sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)]
    return need(shutil.which(name, path=os.pathsep.join(folders)), "PostgreSQL's server is not installed")


def dump_postgres(url):
    return subprocess.check_output([postgres_program("pg_dump"), "--no-owner", url])


def load_postgres(url, dump):
    command = [postgres_program("psql"), "--single-transaction", "--set=ON_ERROR_STOP=1", url]
    subprocess.run(command, input=dump, check=True, capture_output=True)


@contextmanager
def new_database(server_url):
    """Gives the address of an empty one."""
    name = f"company_{uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield f"{server_url.rpartition('/')[0]}/{name}"
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


class PostgresServer(_Server):
    stop_signal = signal.SIGINT  # Does not wait for clients to leave.

    def __init__(self):
        initdb, postgres = postgres_program("initdb"), postgres_program("postgres")
        super().__init__()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        options = ["--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run([initdb, *options, "."], user=self.user, cwd=self.folder, check=True, capture_output=True)
        self.command = [postgres, "-D", ".", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-N", "300", "-F"]
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def ping(self):
        psycopg.connect(self.url).close()
