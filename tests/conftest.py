import fcntl
import gc
import os

import pytest
from django.core.cache import cache
from django.utils import translation
from hypothesis import HealthCheck, settings

# Importing it sets logging up anew, which in the middle of a test would undo `caplog`.
import officeportal.asgi  # noqa: F401
from tests.support.companies import Company
from tests.support.database import rows
from tests.support.people import make_people
from tests.support.processes import SharedPortal
from tests.support.servers import PostgresServer, RedisServer, new_database

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    """A run on SQLite leaves out what needs PostgreSQL, and a run on PostgreSQL what cannot differ there."""
    if os.environ.get("TEST_DATABASE_URL"):
        left_out = {item for item in items if not (_needs_postgresql(item) or _may_differ(item))}
    else:
        left_out = set(filter(_needs_postgresql, items))
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def _needs_postgresql(item):
    return item.get_closest_marker("postgresql") or {"postgres_url", "postgres_server"} & set(item.fixturenames)


def _may_differ(item):
    uses_database = item.get_closest_marker("django_db") or {"db", "django_db_setup"} & set(item.fixturenames)
    return uses_database and not item.get_closest_marker("any_database")


def pytest_collection_finish():
    # As in `serve`: without these, a quarter of the time goes to collections that free nothing.
    gc.set_threshold(20_000)
    gc.freeze()


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        rows.SEEDS.update(rows.read_rows())


@pytest.fixture(autouse=True)
def _fresh_process_state():
    cache.clear()
    translation.deactivate()


@pytest.fixture
def people(db, request):
    # A portal with a rate limit remembers each user's key from test to test.
    return make_people(new_keys="strict_portal" in request.fixturenames)


@pytest.fixture(scope="session")
def _shared_portal(django_db_setup):
    with SharedPortal(RATE_LIMIT="0") as portal:
        yield portal


@pytest.fixture
def portal(transactional_db, _shared_portal):
    """A running server with default settings, which sees what the test stores."""
    return _shared_portal


@pytest.fixture(scope="session")
def _shared_session_portal(django_db_setup):
    # Tests leave their sessions behind, and the next has the same users.
    with SharedPortal(RATE_LIMIT="0", MCP_SESSIONS="on", MCP_SESSIONS_PER_USER="1000") as portal:
        yield portal


@pytest.fixture
def session_portal(transactional_db, _shared_session_portal):
    """Like `portal`, with MCP_SESSIONS on."""
    return _shared_session_portal


@pytest.fixture
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture
def postgres_server():
    with PostgresServer() as server:
        yield server


@pytest.fixture
def postgres_url():
    """An empty database on the run's own server."""
    with new_database(os.environ["TEST_DATABASE_URL"]) as url:
        yield url


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """`made_once(name, make)` gives a file that the first of the run's workers to want it has had `make` write."""
    folder = tmp_path_factory.getbasetemp() if worker_id == "master" else tmp_path_factory.getbasetemp().parent

    def made_once(name, make):
        with (folder / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / name).exists():
                make(folder / name)
        return folder / name

    return made_once


@pytest.fixture(scope="session")
def empty_database(made_once):
    """A migrated SQLite file, for tests that are not about migrating."""

    def make(path):
        company = Company(path.with_name("empty"))
        company.run("migrate", "--skip-checks")
        company.run("backup", path)

    return made_once("empty.sqlite3", make)
