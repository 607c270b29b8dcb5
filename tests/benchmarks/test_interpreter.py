"""The built-in interpreter's own time for a message, at a company of 10,000."""

from datetime import date

import pytest
from django.contrib.auth.models import User

from assistant.backends.builtin.parsing.understanding import LastFrame, understand
from officeportal.company import glossary
from officeportal.company.models import Employee
from tests.benchmarks.test_attendance import PEOPLE, seconds

MESSAGES = {"an ordinary question": "除了研发部，上个月谁迟到超过3次", "248 dates": "帮我请假" + "3号" * 248}


@pytest.mark.django_db
def test_it_reads_a_message_among_many_names(figure):
    names = (f"{'张王李赵陈'[n % 5]}{chr(0x5B50 + n // 100)}{chr(0x6C34 + n % 100)}" for n in range(PEOPLE))
    users = User.objects.bulk_create(User(username=f"E{n:05}") for n in range(PEOPLE))
    people = zip(users, names, strict=True)
    Employee.objects.bulk_create(Employee(code=user.username, name=name, user=user) for user, name in people)
    terms = glossary.terms(with_leavers=True)
    assert sum(term.kind == "person" for term in terms) == PEOPLE
    figure(
        f"Loading the names of {PEOPLE:,} people",
        f"{seconds(lambda: glossary.terms(with_leavers=True), 5) * 1000:.0f} ms",
    )
    for name, message in MESSAGES.items():
        taken = seconds(lambda message=message: understand(message, date(2027, 1, 13), LastFrame(), terms), 5)
        figure(f"Understanding {name} among them", f"{taken * 1000:.0f} ms")
