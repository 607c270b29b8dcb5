"""The demo company's staff. Every name is invented."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from django.contrib.auth.models import Group, User

from attendance.scheduling import rota, shifts
from officeportal.company import access, roster, staff
from officeportal.company.models import Employee
from officeportal.demo.outcomes import require_stored

OFFICE_HOURS = "09:00-12:00,13:00-18:00"
LATE_HOURS = "13:00-17:00,18:00-22:00"
NIGHT_HOURS = "22:00-06:00"
_SHIFT_NAMES = {LATE_HOURS: "中班", NIGHT_HOURS: "夜班"}
FOUR_PUNCHES, TEAM_A, TEAM_B, PART_TIME = "车间常日班", "车间甲班", "车间乙班", "兼职"


@dataclass(frozen=True)
class DemoPerson:
    code: str
    name: str
    department: str
    manager: str = ""
    hours: str = OFFICE_HOURS
    exempt: bool = False
    # Only the workshop's people have one, and it stands in the place of their hours.
    group: str = ""


# Those whom a visitor signs in as.
CAST = [
    DemoPerson("E10001", "刘敏", "人事部", "E10000"),
    DemoPerson("E10002", "陈明", "研发部", "E10000"),
    DemoPerson("E10086", "张三", "研发部", "E10002"),
    DemoPerson("E10087", "李四", "研发部", "E10002"),
    DemoPerson("E20001", "王芳", "销售部", "E20000"),
]
_ESSENTIAL = [
    *CAST,
    DemoPerson("E10000", "周建国", "总经办", exempt=True),
    DemoPerson("E20000", "赵强", "销售部", "E10000"),
    DemoPerson("E10011", "张伟", "研发部", "E10002"),
    DemoPerson("E20002", "张伟", "销售部", "E20000"),
]
_STAFF = [
    *_ESSENTIAL,
    DemoPerson("E10003", "孙丽", "人事部", "E10001"),
    DemoPerson("E10010", "吴磊", "研发部/后端组", "E10002"),
    DemoPerson("E10012", "郑浩", "研发部/后端组", "E10010"),
    DemoPerson("E10013", "黄婷", "研发部/后端组", "E10010"),
    DemoPerson("E10014", "徐鹏", "研发部/后端组", "E10010"),
    DemoPerson("E10020", "林晓", "研发部/前端组", "E10002"),
    DemoPerson("E10021", "何静", "研发部/前端组", "E10020"),
    DemoPerson("E10022", "高远", "研发部/前端组", "E10020"),
    DemoPerson("E10023", "欧阳雪", "研发部/前端组", "E10020"),
    DemoPerson("E20003", "马超", "销售部", "E20000"),
    DemoPerson("E20004", "罗娜", "销售部", "E20000"),
    DemoPerson("E20005", "梁军", "销售部", "E20000"),
    DemoPerson("E20006", "宋佳", "销售部", "E20000"),
    DemoPerson("E30001", "唐慧", "财务部", "E10000"),
    DemoPerson("E30002", "韩冬", "财务部", "E30001"),
    DemoPerson("E30003", "冯媛", "财务部", "E30001"),
    DemoPerson("E40001", "曹阳", "客服部", "E10000"),
    DemoPerson("E40002", "彭悦", "客服部", "E40001"),
    DemoPerson("E40003", "董洁", "客服部", "E40001", LATE_HOURS),
    DemoPerson("E40004", "袁帅", "客服部", "E40001", LATE_HOURS),
    DemoPerson("E40005", "蒋涛", "客服部", "E40001", NIGHT_HOURS),
]
WORKSHOP = [
    DemoPerson("E49001", "邓刚", "生产部", "E10000", group=FOUR_PUNCHES),
    DemoPerson("E49002", "许兰", "生产部", "E49001", group=FOUR_PUNCHES),
    DemoPerson("E49003", "沈悠", "生产部", "E49001", group=PART_TIME),
    DemoPerson("E49011", "潘勇", "生产部/甲班", "E49001", group=TEAM_A),
    DemoPerson("E49012", "杜鹃", "生产部/甲班", "E49011", group=TEAM_A),
    DemoPerson("E49013", "程亮", "生产部/甲班", "E49011", group=TEAM_A),
    DemoPerson("E49021", "魏东", "生产部/乙班", "E49001", group=TEAM_B),
    DemoPerson("E49022", "苏梅", "生产部/乙班", "E49021", group=TEAM_B),
    DemoPerson("E49023", "卢俊", "生产部/乙班", "E49021", group=TEAM_B),
]
FEWEST, USUAL, MOST = len(_ESSENTIAL), len(_STAFF), 20_000


def staff_of(size: int) -> list[DemoPerson]:
    """Past the named staff, numbered colleagues join the same teams."""
    teams = [person for person in _STAFF[FEWEST:] if person.manager != "E10000"]
    extras = [
        DemoPerson(f"E{50001 + index}", f"员工{index + 1}", like.department, like.manager, like.hours)
        for index in range(size - USUAL)
        for like in [teams[index % len(teams)]]
    ]
    return [*_STAFF[:size], *extras]


def hire(actor: User, people: list[DemoPerson], workshop_opens: date | None = None) -> dict[DemoPerson, Employee]:
    departments = {path: staff.ensure_department(actor, path) for path in dict.fromkeys(p.department for p in people)}
    employees = {person.code: _employee(person) for person in people}
    for person in people:
        employees[person.code].department = departments[person.department]
        employees[person.code].manager = employees.get(person.manager)
        if person.group and workshop_opens:
            employees[person.code].hire_date = workshop_opens
    employees["E10001"].user = User.objects.create_user("hr")
    employees["E10001"].user.groups.add(Group.objects.get(name=access.HR_GROUP))
    require_stored(roster.save_employees(actor, list(employees.values())))
    for hours, name in _SHIFT_NAMES.items():
        shift = shifts.ensure_shift(actor, hours, name=name)
        workers = [employees[person.code] for person in people if person.hours == hours]
        require_stored(rota.set_usual_shifts(actor, [(worker, shift, None) for worker in workers]))
    return {person: employees[person.code] for person in people}


def _employee(person: DemoPerson) -> Employee:
    luck = Random(person.code)
    return Employee(
        code=person.code,
        name=person.name,
        hire_date=date(2018, 3, 1) + timedelta(days=luck.randrange(1900)),
        prior_years=luck.randrange(1, 9),
        exempt=person.exempt,
    )
