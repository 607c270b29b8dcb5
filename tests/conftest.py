import pytest
from django.core.cache import cache
from django.utils import translation
from hypothesis import HealthCheck, settings

# Importing it sets logging up anew, which in the middle of a test would undo `caplog`.
import officeportal.asgi  # noqa: F401
from tests.support.people import make_people
from tests.support.processes import Portal
from tests.support.servers import PostgresServer, RedisServer

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _fresh_process_state():
    cache.clear()
    translation.deactivate()


@pytest.fixture
def people(db):
    return make_people()


@pytest.fixture(scope="session")
def _shared_portal(django_db_setup):
    with Portal(RATE_LIMIT="0") as portal:
        yield portal


@pytest.fixture
def portal(transactional_db, _shared_portal):
    """A running server with default settings, which sees what the test stores."""
    return _shared_portal


@pytest.fixture
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture
def postgres_server():
    with PostgresServer() as server:
        yield server
