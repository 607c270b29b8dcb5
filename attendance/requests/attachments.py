"""Pictures and PDFs that go with a request."""

from collections.abc import Sequence

from django.contrib.auth.models import User

from attendance.models import Attachment, Request
from officeportal.company import access


def store(actor: User, request: Request, files: Sequence[Attachment]) -> None:
    """For files that have been checked, in the transaction that holds the request's person locked."""
    for file in files:
        file.request, file.added_by = request, access.stored(actor)
        file.save()
