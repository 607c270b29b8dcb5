"""Pictures and PDFs that go with a request: what is taken, and who may add, fetch and remove one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import filetype
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from attendance.models import Attachment, Request
from attendance.reports.facts import schedules_for
from attendance.requests.limits import needs_attachment
from attendance.requests.periods import length_in_days
from attendance.requests.permissions import RequestRights, already_settled, visible_requests
from attendance.requests.queries import lock_requests
from officeportal.company import access
from officeportal.core.errors import PortalError
from officeportal.core.notation import key_of
from officeportal.core.text import one_line

MOST_FILES = 10
MOST_MEGABYTES = 10
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
PDF = "application/pdf"
_LONGEST_STEM = 100
_SUFFIXES = {
    "image/jpeg": (".jpg", ".jpeg"),
    "image/png": (".png",),
    "image/apng": (".png",),
    "image/webp": (".webp",),
    "image/gif": (".gif",),
    "image/heic": (".heic", ".heif"),
    "image/heif": (".heif", ".heic", ".hif"),
    PDF: (".pdf",),
}
# Ten-bit and generic HEIF, which `filetype` does not know.
_HEIF_BRANDS = (b"ftypheix", b"ftypmif1")


def _type_of(content: bytes) -> str | None:
    return filetype.guess_mime(content) or ("image/heif" if content[4:12] in _HEIF_BRANDS else None)


def _name_for(given: str, suffixes: Sequence[str]) -> str:
    """It ends as its type does, so that no computer opens a saved copy as a page or a program."""
    suffix = PurePosixPath(given).suffix
    if suffix.lower() not in suffixes:
        suffix = suffixes[0]
    return f"{given.removesuffix(suffix)[:_LONGEST_STEM] or 'attachment'}{suffix}"


def _checked(upload: "File[bytes]") -> Attachment:
    name = one_line(upload.name or "")
    facts = {"name": name[:_LONGEST_STEM], "most": MOST_MEGABYTES}
    if not upload.size:
        raise PortalError(_("“%(name)s” is empty. Choose it again.") % facts)
    if upload.size > MOST_BYTES:
        raise PortalError(_("“%(name)s” is larger than %(most)s MB. Choose a smaller one.") % facts)
    content = upload.read()
    if (content_type := _type_of(content)) not in _SUFFIXES:
        raise PortalError(_("“%(name)s” is not a picture (JPEG, PNG, WebP, GIF or HEIC) or a PDF.") % facts)
    name = _name_for(name, _SUFFIXES[content_type])
    return Attachment(name=name, content_type=content_type, size=len(content), content=content)


def _require_few(count: int) -> None:
    if count > MOST_FILES:
        raise PortalError(_("A request may have at most %(most)s attachments.") % {"most": MOST_FILES})


def checked(uploads: Sequence["File[bytes]"]) -> list[Attachment]:
    """Not yet stored. The type comes from the bytes, whatever the sender calls them."""
    _require_few(len(uploads))
    return list(map(_checked, uploads))


def store(actor: User, request: Request, files: Sequence[Attachment]) -> None:
    """For files that have been checked, in the transaction that holds the request's person locked."""
    for file in files:
        if not request.attachments.filter(size=file.size, content=file.content).exists():
            _require_few(request.attachments.count() + 1)
            request.attachments.create(
                name=file.name,
                content_type=file.content_type,
                size=file.size,
                content=file.content,
                added_by=access.stored(actor),
            )


def why_not_add(actor: User, request: Request) -> PortalError | None:
    if not RequestRights(actor).sees_records_of(request.employee):
        return PortalError(_("Only its owner, their manager or HR may add an attachment to a request."), "forbidden")
    return None if request.status in Request.LIVE else already_settled(request)


@transaction.atomic
def add(actor: User, reference: int | str, files: Sequence[Attachment]) -> None:
    """To a pending or approved request, all or none. A file that it has already is passed over."""
    [request] = lock_requests(actor, [reference])
    if refusal := why_not_add(actor, request):
        raise refusal
    store(actor, request, files)


def _not_found() -> PortalError:
    return PortalError(_("That attachment was not found, or you may not see it."), "not_found")


def fetch(actor: User, reference: int | str) -> Attachment:
    """Its content is read only when it is used."""
    visible = Attachment.objects.filter(pk=key_of(reference), request__in=visible_requests(actor))
    file = visible.select_related("request__employee").defer("content").first()
    if file is None or not RequestRights(actor).sees_attachments(file.request):
        raise _not_found()
    return file


def _why_not_remove(actor: User, request: Request, file: Attachment, rights: RequestRights) -> PortalError | None:
    if access.is_hr(actor):
        return None
    if file.added_by_id != actor.pk:
        return PortalError(_("Only whoever added an attachment, or HR, may remove it."), "forbidden")
    if request.status != Request.Status.PENDING or any(step.decided_at for step in rights.steps.of(request)):
        return PortalError(_("Once a step is decided or the request has ended, only HR may remove it."), "forbidden")
    if request.leave_type and request.attachments.count() == 1:
        [schedule] = schedules_for([request]).values()
        if needs_attachment(request.leave_type, length_in_days(request, schedule)):
            return PortalError(_("This request needs an attachment. Add another before you remove it."), "conflict")
    return None


@dataclass(frozen=True)
class ListedFile:
    file: Attachment
    can_fetch: bool
    why_kept: PortalError | None


def listed(actor: User, request: Request) -> list[ListedFile]:
    """Of a request that the actor may see. A manager who may fetch none still sees the names of those they added."""
    rights = RequestRights(actor, [request])
    can_fetch = rights.sees_attachments(request)
    return [
        ListedFile(file, can_fetch, _why_not_remove(actor, request, file, rights))
        for file in request.attachments.defer("content")
        if can_fetch or file.added_by_id == actor.pk
    ]


@transaction.atomic
def remove(actor: User, request_reference: int | str, reference: int | str) -> None:
    [request] = lock_requests(actor, [request_reference])
    found = next((each for each in listed(actor, request) if each.file.pk == key_of(reference)), None)
    if found is None:
        raise _not_found()
    if found.why_kept:
        raise found.why_kept
    found.file.delete()
