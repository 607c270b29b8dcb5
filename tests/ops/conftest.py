import os

import pytest

from tests.support.companies import Company
from tests.support.people import PASSWORD
from tests.support.servers import dump_postgres, load_postgres, new_database


@pytest.fixture(scope="session")
def demo_backup(made_once, empty_database):
    def make(path):
        company = Company(path.with_name("demo")).start_from(empty_database)
        (company.home / "demo_password").write_text(PASSWORD)
        company.run("load_demo", "--employees", 9)
        # Or a test that ran past the full hour would meet the job that invents the next punches.
        company.execute("DELETE FROM jobs_jobschedule")
        company.run("backup", path)

    return made_once("demo.backup", make)


@pytest.fixture(scope="session")
def demo_dump(made_once, demo_backup):
    def make(path):
        with new_database(os.environ["TEST_DATABASE_URL"]) as url:
            Company(path.with_name("dumped"), url).run("restore", demo_backup)
            path.write_bytes(dump_postgres(url))

    return made_once("demo.sql", make).read_bytes()


@pytest.fixture
def on_sqlite(tmp_path, demo_backup):
    return Company(tmp_path / "on-sqlite").start_from(demo_backup)


@pytest.fixture
def on_postgresql(tmp_path, demo_dump, postgres_url):
    load_postgres(postgres_url, demo_dump)
    return Company(tmp_path / "on-postgresql", postgres_url)


@pytest.fixture(params=["on_sqlite", pytest.param("on_postgresql", marks=pytest.mark.postgresql)])
def company(request):
    """A small demo company, on each database in turn."""
    return request.getfixturevalue(request.param)
