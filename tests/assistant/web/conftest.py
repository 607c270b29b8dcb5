import pytest

from tests.support.people import make_people


@pytest.fixture
def people(db):
    return make_people()
