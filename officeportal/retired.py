"""Names that a release offered and the portal no longer uses. Only `core.moved` leads here."""

from django.contrib.auth.models import User

from attendance.requests.permissions import RequestRights
from officeportal.company.models import Employee


def may_decide_for(actor: User, employee: Employee) -> bool:
    return RequestRights(actor).decides_for(employee)
