from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from officeportal.ops.backups.files import BackupError, back_up


class Command(BaseCommand):
    help = "Writes a consistent copy of all data to a file. The server may keep running."
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            back_up(Path(file))
        except BackupError as error:
            raise CommandError(error.message) from error
        self.stdout.write(_("Backed up to %(file)s.") % {"file": file})
