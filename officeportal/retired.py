"""Names that a release offered and the portal no longer uses. Only `core.moved` leads here."""

import logging
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.models import User
from rest_framework.exceptions import APIException

from attendance.requests.permissions import RequestRights
from officeportal.accounts.password_links import Link, send_to
from officeportal.company.models import Employee

# Of `attendance.mail`. The portal's own mail goes through jobs.
logger = logging.getLogger("attendance.mail")
outbox = ThreadPoolExecutor(1, "mail")


def may_decide_for(actor: User, employee: Employee) -> bool:
    return RequestRights(actor).decides_for(employee)


def send(links: Iterable[Link]) -> list[Link]:
    """Mails each link's owner, and gives the links of those who have no address."""
    by_user = {link.user: link for link in links}
    return [by_user[user] for user in send_to(by_user)]


class CounterUnavailable(Exception):
    """Nothing raises it: without Redis, each process counts for itself."""


class Unavailable(APIException):
    status_code = 503
