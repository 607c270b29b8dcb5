import pytest
import time_machine

from attendance.models import Shift
from attendance.scheduling.shifts import save_shift
from officeportal.company import access
from tests.assistant.backends.builtin.talking import WEDNESDAY
from tests.support.attendance import group
from tests.support.people import hire, make_people
from tests.support.rooms import add_room, make_rooms


@pytest.fixture
def _wednesday():
    with time_machine.travel(WEDNESDAY, tick=False):
        yield


@pytest.fixture
def people(db):
    return make_people()


@pytest.fixture
def company(_wednesday, people):
    """The usual people and rooms, and some whose names follow other habits."""
    make_rooms()
    add_room("R5", name="黄山厅")
    add_room("7", name="Everest")
    hire("E10090", "张伟", "研发部", people.manager)
    hire("E10091", "赵磊", "研发部", people.manager)
    hire("E20002", "张伟", "销售部")
    hire("E30001", "欧阳娜", "财务部")
    hire("E30002", "阿依古丽", "财务部")
    hire("E40001", "周婷", "市场部")
    hire("E50001", "孙强", "生产部")
    hire("E50002", "吴刚", "生产部")
    hire("1042", "John Smith", "Customer Success")
    hire("1043", "Priya Nair", "Customer Success")
    for name, hours in {"早班": "06:00-14:00", "中班": "14:00-22:00", "夜班": "22:00-06:00"}.items():
        save_shift(access.operator(), Shift(name=name, hours=hours))
    group("车间", "早班|早班|夜班|夜班|rest|rest")
    group("门店")
    return people
