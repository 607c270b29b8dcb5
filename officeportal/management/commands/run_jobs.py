import signal
import threading
from typing import Any

from django.core.management import BaseCommand

from assistant.bots.service import running_bots
from officeportal.core.jobs.worker import Worker


class Command(BaseCommand):
    help = "Runs jobs and bots until it is stopped. Needed only where serve does not run the ASGI application."
    requires_system_checks = ["settings"]

    def handle(self, *args: Any, **options: Any) -> None:
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *signalled: stop.set())
        with Worker(), running_bots():
            stop.wait()
