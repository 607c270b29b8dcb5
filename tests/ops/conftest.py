import shutil

import pytest

from tests.support.companies import Company


@pytest.fixture(scope="session")
def demo_backup(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("demo"))
    company.run("load_demo", "--employees", 9)
    company.run("backup", company.home / "demo.backup")
    return company.home / "demo.backup"


@pytest.fixture
def on_sqlite(tmp_path, demo_backup):
    company = Company(tmp_path / "on-sqlite")
    company.home.mkdir()
    shutil.copy(demo_backup, company.home / "officeportal.sqlite3")
    return company


@pytest.fixture
def on_postgresql(tmp_path, demo_backup, postgres_server):
    company = Company(tmp_path / "on-postgresql", postgres_server.url)
    company.run("restore", demo_backup)
    return company


@pytest.fixture(params=["on_sqlite", "on_postgresql"])
def company(request):
    """A small demo company, on each database in turn."""
    return request.getfixturevalue(request.param)
