import gc
import socket
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connections
from django.utils import translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from assistant.backends import selection
from assistant.bots.service import running_bots
from officeportal.accounts import first_admin
from officeportal.company.models import Employee
from officeportal.core.addresses import absolute_url
from officeportal.core.jobs.worker import Worker
from officeportal.demo.company import load_demo
from officeportal.demo.signins import demo_password, sign_ins
from officeportal.ops.backups.upgrade import upgrade_database

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Command(BaseCommand):
    help = "Migrates the database, then serves the portal and runs its jobs and bots."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="Fill an empty database with an invented company.")
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=7090)

    def handle(self, *args: Any, demo: bool, host: str, port: int, **options: Any) -> None:
        if host not in _LOOPBACK and not settings.PUBLIC_URL:
            raise CommandError(
                _("To listen on %(host)s, set PUBLIC_URL to the address that people will open, such as %(example)s.")
                % {"host": host, "example": f"http://office.example.com:{port}"}
            )
        host, port = _free_address(host, port)
        settings.LOCAL_URL = f"http://{'[::1]' if host == '::1' else '127.0.0.1'}:{port}"
        if backup := upgrade_database():
            self.stdout.write(_("The database was upgraded. Its earlier state is kept in %(file)s.") % {"file": backup})
        if demo and not Employee.objects.exists():
            load_demo(demo_password())
        banner = _banner(demo)
        connections.close_all()
        # The terminal's language is not the requests'.
        translation.deactivate()
        self._run(host, port, banner)

    def _run(self, host: str, port: int, banner: str) -> None:
        # Importing daphne installs Twisted's reactor, which no other command should get.
        from daphne.endpoints import build_endpoint_description_strings
        from daphne.server import Server

        def announce() -> None:
            self.stdout.write(banner)
            self.stdout.flush()

        application = import_string(settings.ASGI_APPLICATION)
        # Twisted's own backlog of 50 drops connections when a whole office clocks in.
        endpoints = [f"{each}:backlog=2048" for each in build_endpoint_description_strings(host=host, port=port)]
        # What is loaded by now stays for good, so full collections need not walk it.
        gc.freeze()
        server = Server(application, endpoints, ready_callable=announce)
        with Worker(), running_bots():
            server.run()
        if server.abort_start:
            raise CommandError(_("The server did not start."))


def _banner(demo: bool) -> str:
    lines = [_("Office Portal is at %(url)s") % {"url": absolute_url("/")}]
    if selection.uses_language_model():
        lines.append(
            _("Answers come from the language model %(model)s.") % {"model": selection.configured_model().name}
        )
    else:
        lines.append(
            _("Answers come from the built-in interpreter, which is not a language model. Set LLM_API_KEY to use one.")
        )
    if demo:
        lines += sign_ins()
    if first_admin.is_needed():
        lines += [_("Create the first administrator with this link, which works once:"), first_admin.link()]
    return "\n".join(lines)


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Tried before anything else, so that a second `serve` on one port changes no data."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            host, port = probe.getsockname()[:2]
        return host, port
    except (OSError, OverflowError) as error:
        raise CommandError(
            _("Cannot listen on %(host)s:%(port)d (%(cause)s). Choose another --port or --host.")
            % {"host": host, "port": port, "cause": error}
        ) from error
