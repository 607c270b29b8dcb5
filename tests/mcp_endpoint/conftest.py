import pytest

from tests.support.processes import SharedPortal


@pytest.fixture(scope="package")
def _strict_portal(django_db_setup):
    with SharedPortal(
        PUBLIC_URL="https://office.example",
        RATE_LIMIT="5",
        CLOCK_IN="10.1.0.0/16",
        LANGUAGE_CODE="zh-hans",
        EXTRA_TOOL_MODULES="tests.mcp_endpoint.odd_tools",
    ) as portal:
        yield portal


@pytest.fixture
def strict_portal(transactional_db, _strict_portal):
    """A server set up as behind a company's proxy, with a low rate limit and the tools of odd_tools.py."""
    return _strict_portal
