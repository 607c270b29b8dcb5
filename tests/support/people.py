"""A small invented company, made through the services."""

from dataclasses import dataclass
from datetime import date

import time_machine
from django.contrib.auth.models import Group, User
from django.db import transaction

from mcp_endpoint.registry import all_tools
from officeportal.company import access, staff
from officeportal.company.models import Employee
from tests.support.database import rows

PASSWORD = "correct horse 42"


def hire(code, name, department="", manager=None, **fields):
    """The new employee's user, with PASSWORD. Its record is `.employee`."""
    operator = access.operator()
    employee = Employee(
        code=code,
        name=name,
        department=staff.ensure_department(operator, department),
        manager=manager and manager.employee,
        **{"hire_date": date(2020, 1, 1), **fields},
    )
    staff.save_employee(operator, employee)
    employee.user.set_password(PASSWORD)
    employee.user.save()
    return employee.user


def hire_namesakes():
    hire("E1", "张伟", "研发部")
    hire("E2", "张伟", "销售部")


@dataclass
class People:
    admin: User  # a superuser with no employee record
    hr: User  # E10001
    manager: User  # E10002 陈明, above the next two
    zhang: User  # E10086 张三
    li: User  # E10087 李四
    wang: User  # E20001 王芳, in another department


def _hire_people():
    hr = hire("E10001", "刘敏", "人事部", user=User.objects.create_user("hr"))
    hr.groups.add(Group.objects.get(name=access.HR_GROUP))
    manager = hire("E10002", "陈明", "研发部")
    User.objects.create_superuser("admin", password=PASSWORD)
    hire("E10086", "张三", "研发部", manager)
    hire("E10087", "李四", "研发部", manager)
    hire("E20001", "王芳", "销售部")


_rows = {}


def make_people(*, new_keys=False):
    """Into a database that has no people yet. They are hired once, and their rows written back after that."""
    if new_keys:
        _hire_people()
    elif _rows:
        with transaction.atomic():
            rows.insert_rows(_rows)
    else:
        # Before any test's own today, so that their history comes first.
        with time_machine.travel(date(2020, 1, 1)):
            _rows.update(rows.rows_added_by(_hire_people))
    users = User.objects.select_related("employee__department", "employee__manager").in_bulk(field_name="username")
    return People(*(users[name] for name in ("admin", "hr", "E10002", "E10086", "E10087", "E20001")))


def call(user, tool, **arguments):
    """A tool's structured content, without the transport. A refusal raises PortalError."""
    return all_tools()[tool].run(user, arguments)
