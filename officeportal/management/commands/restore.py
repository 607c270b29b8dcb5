from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from officeportal.ops.backups.files import BackupError, restore


class Command(BaseCommand):
    help = "Replaces all data with a backup's. What was there is kept in the data folder."
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            kept = restore(Path(file))
        except BackupError as error:
            raise CommandError(error.message) from error
        self.stdout.write(_("Restored from %(file)s.") % {"file": file})
        if kept:
            self.stdout.write(_("The data that it replaced is kept in %(file)s.") % {"file": kept})
