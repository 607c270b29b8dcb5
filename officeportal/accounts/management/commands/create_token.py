from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from officeportal.accounts.tokens import issue_token
from officeportal.accounts.usernames import user_named
from officeportal.core.errors import PortalError


class Command(BaseCommand):
    help = "Prints a new bearer token for /mcp and the API. It is stored hashed and cannot be shown again."
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--read-only", action="store_true", help="the token cannot change anything")
        parser.add_argument("--days", type=int, help="how long it lasts; by default until it is revoked")

    def handle(self, *args: Any, username: str, read_only: bool, days: int | None, **options: Any) -> None:
        try:
            self.stdout.write(issue_token(user_named(username), read_only=read_only, days=days))
        except PortalError as refusal:
            raise CommandError(refusal.message) from refusal
