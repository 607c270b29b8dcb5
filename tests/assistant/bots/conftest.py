import pytest

from tests.assistant.bots.office import STAND_INS, Office


@pytest.fixture
def office_in(people, settings):
    """`office_in("feishu")` starts that stand-in, and its bot in this process."""
    offices = []

    def office_in(name):
        offices.append(office := Office(STAND_INS[name](), settings))
        return office.open()

    yield office_in
    for office in offices:
        office.close()


@pytest.fixture
def feishu(office_in):
    return office_in("feishu")


@pytest.fixture
def dingtalk(office_in):
    return office_in("dingtalk")
