import pytest

from tests.support.attendance import amend
from tests.support.people import hire


@pytest.fixture
def line(people):
    """张三 reports to 陈明, who reports to the director. 王芳 is in another line, under her own boss."""
    people.director = hire("E10000", "吴总", "研发部")
    people.boss = hire("E20000", "郑总", "销售部")
    amend(people.manager, manager=people.director.employee)
    amend(people.wang, manager=people.boss.employee)
    for user in (people.zhang, people.li):
        user.employee.refresh_from_db()
    return people
