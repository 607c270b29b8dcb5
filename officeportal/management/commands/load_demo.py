from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from officeportal.core.errors import PortalError
from officeportal.demo import people
from officeportal.demo.company import load_demo
from officeportal.demo.signins import demo_password, sign_ins
from officeportal.ops.backups.upgrade import upgrade_database


class Command(BaseCommand):
    help = "Loads an invented company into a database that has no employees."
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--employees", type=int, default=people.USUAL, metavar="N")

    def handle(self, *args: Any, employees: int, **options: Any) -> None:
        upgrade_database()
        try:
            load_demo(demo_password(), employees)
        except PortalError as refusal:
            raise CommandError(refusal.message) from refusal
        self.stdout.write("\n".join(sign_ins()))
