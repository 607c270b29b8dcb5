"""Runs the scenarios, each trial on a fresh copy of the company. Only `sandbox` may call it."""

import sqlite3
from contextlib import closing

import time_machine
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection
from django.utils.translation import gettext as _

from assistant.backends import selection
from assistant.mcp_client import pool
from assistant.turns import event_loop
from officeportal.core.errors import PortalError
from officeportal.evaluation import company, report
from officeportal.evaluation.scenarios import Scenario
from officeportal.evaluation.trials import Trial, play

# A wrong key or address fails every trial, which says nothing of the model.
_FAILURES_IN_A_ROW = 3


def _trials(scenario: Scenario, count: int, fresh: sqlite3.Connection) -> list[Trial]:
    trials = []
    for _number in range(count):
        fresh.backup(connection.connection)
        cache.clear()
        trials.append(play(scenario))
    return trials


def run(scenarios: list[Scenario], count: int) -> None:
    heading = _("Model: %(model)s. Scenarios: %(scenarios)d. Trials of each: %(trials)d.")
    print(
        heading % {"model": selection.configured_model().name, "scenarios": len(scenarios), "trials": count}, flush=True
    )
    with time_machine.travel(company.NOW):
        call_command("migrate", verbosity=0)
        company.create()
    results: list[list[Trial]] = []
    with closing(sqlite3.connect(":memory:")) as fresh:
        connection.connection.backup(fresh)
        try:
            for scenario in scenarios:
                results.append(_trials(scenario, count, fresh))
                print(report.of_scenario(scenario.name, results[-1]), flush=True)
                errors = [trial.error for each in results for trial in each][-_FAILURES_IN_A_ROW:]
                if len(errors) == _FAILURES_IN_A_ROW and all(errors):
                    raise PortalError(_("The model keeps failing, so there is no score."))
        finally:
            event_loop.submit(pool.close_all()).result()
    print(f"\n{report.summary(results)}")
