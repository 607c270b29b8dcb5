"""A company with a data folder and a database of its own, reached only through commands and HTTP."""

import json
import shutil
import sqlite3
from contextlib import closing

import psycopg

from tests.support.processes import Portal, manage

MAIN_QUESTION = "帮我查下 E10086 2025-03 的考勤"


class Company:
    def __init__(self, home, database_url="", **settings):
        self.home = home
        self.settings = {"OFFICEPORTAL_HOME": str(home), "DATABASE_URL": database_url, "RATE_LIMIT": "0", **settings}

    def start_from(self, sqlite_file):
        self.home.mkdir(exist_ok=True)
        shutil.copy(sqlite_file, self.home / "officeportal.sqlite3")
        return self

    def execute(self, statement):
        """The rows of some SQL that both engines read."""
        url = self.settings["DATABASE_URL"]
        opened = psycopg.connect(url) if url else sqlite3.connect(self.home / "officeportal.sqlite3", timeout=60)
        with closing(opened) as database, database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def attempt(self, *arguments):
        return manage(*arguments, **self.settings)

    def run(self, *arguments):
        outcome = self.attempt(*arguments)
        assert outcome.returncode == 0, outcome.stderr
        return outcome.stdout

    def serve(self, *arguments, **options):
        return Portal(*arguments, **self.settings, **options)

    def bearer(self, username):
        return {"Authorization": f"Bearer {self.run('create_token', username).strip()}"}

    def rows(self, *labels):
        """Every stored row of these apps or models, by default of all."""
        return sorted(
            json.loads(self.run("dumpdata", "--all", "--skip-checks", *labels)),
            key=lambda row: (row["model"], str(row["pk"])),
        )
