import sys
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from officeportal.evaluation import sandbox, scenarios

_MOST_TRIALS = 100


class Command(BaseCommand):
    help = "Scores the configured model on the shipped scenarios, in a throwaway database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--trials", type=int, default=1, metavar="K", help="How often each scenario is played.")
        parser.add_argument("--only", default="", metavar="TEXT", help="Only the scenarios whose name holds this.")

    def handle(self, *args: Any, trials: int, only: str, **options: Any) -> None:
        if not 1 <= trials <= _MOST_TRIALS:
            raise CommandError(_("Give 1 to %(most)d trials.") % {"most": _MOST_TRIALS})
        chosen = [scenario for scenario in scenarios.shipped() if only in scenario.name]
        if not chosen:
            raise CommandError(_("No scenario has “%(text)s” in its name.") % {"text": only})
        if status := sandbox.evaluate(chosen, trials):
            sys.exit(status)
