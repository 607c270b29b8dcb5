from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from attendance.clocks.approval import approve_clock
from officeportal.company import access
from officeportal.core.errors import PortalError


class Command(BaseCommand):
    help = "Approves a time clock, as the admin does, whether or not it has called yet."
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("serial")
        parser.add_argument("--name")
        parser.add_argument("--network", metavar="CIDR", help="Where it may call from. Empty is anywhere.")

    def handle(self, *args: Any, serial: str, name: str | None, network: str | None, **options: Any) -> None:
        try:
            clock = approve_clock(access.operator(), serial, name, network)
        except PortalError as refusal:
            raise CommandError(refusal.message) from refusal
        if clock.network:
            message = _("%(clock)s is approved, and may call from %(network)s.")
        else:
            message = _("%(clock)s is approved, and may call from any address. --network narrows that.")
        self.stdout.write(message % {"clock": clock, "network": clock.network})
