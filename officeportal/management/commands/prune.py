from typing import Any

from django.core.management import BaseCommand
from django.utils.translation import gettext as _

from officeportal.ops.nightly import prune


class Command(BaseCommand):
    help = "Deletes old log entries, conversations, notices, positions, jobs and OAuth tokens, as serve does nightly."
    requires_system_checks = ["settings"]

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(_("Deleted call-log entries: %(calls)d. Deleted conversations: %(conversations)d.") % prune())
