import signal
import threading
from typing import Any

from django.core.management import BaseCommand

from officeportal.core.jobs.worker import Worker


class Command(BaseCommand):
    help = "Runs jobs until it is stopped. Needed only where something other than serve runs the ASGI application."
    requires_system_checks = ["settings"]

    def handle(self, *args: Any, **options: Any) -> None:
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *signalled: stop.set())
        with Worker():
            stop.wait()
