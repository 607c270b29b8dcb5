from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.utils.module_loading import import_string


class Command(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=7090)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from daphne.endpoints import build_endpoint_description_strings
        from daphne.server import Server

        call_command("migrate", verbosity=0)
        settings.LOCAL_URL = f"http://{host}:{port}"
        Server(import_string(settings.ASGI_APPLICATION), build_endpoint_description_strings(host=host, port=port)).run()
