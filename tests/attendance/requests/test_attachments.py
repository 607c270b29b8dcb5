import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from attendance.models import ApprovalFlow, Attachment, LeaveType
from attendance.requests import attachments, filing
from officeportal.core.errors import PortalError
from tests.pages.reading import Reader
from tests.support.attendance import amend, draft
from tests.support.clients.mcp import bearer
from tests.support.people import call, hire

JPEG, PDF = b"\xff\xd8\xff\xe0\0\x10JFIF\0", b"%PDF-1.7\n"


def files(*contents, name="note"):
    return attachments.checked([SimpleUploadedFile(name, content, "text/html") for content in contents])


def file_sick_leave(user, *contents):
    return filing.submit(user, draft(user, "sick", "2025-03-03", attachments=files(*contents)))[0]


def stored():
    return [bytes(each.content) for each in Attachment.objects.all()]


@pytest.mark.parametrize(
    ("content", "given", "name", "content_type"),
    [
        (JPEG, "病假条 (1).JPEG", "病假条 (1).JPEG", "image/jpeg"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a\u202egnp.exe", "a gnp.exe.png", "image/png"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "长" * 240 + ".webp", "长" * 100 + ".webp", "image/webp"),
        (b"GIF89a<html>", "page.html", "page.html.gif", "image/gif"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "IMG_1.HEIC", "IMG_1.HEIC", "image/heic"),
        (b"\0\0\0\x18ftypheix\0\0\0\0mif1heix", "image", "image.heif", "image/heif"),
        (PDF, "scan.jpg", "scan.jpg.pdf", "application/pdf"),
    ],
)
def test_it_takes_the_type_from_the_bytes(content, given, name, content_type):
    [file] = files(content, name=given)
    assert (file.name, file.content_type, file.size) == (name, content_type, len(content))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a picture"), (b"<html>", "not a picture")],
)
def test_it_refuses_what_is_no_picture_or_pdf(content, cause):
    with pytest.raises(PortalError, match=f"“note.png” .*{cause}"):
        files(content, name="note.png")


def test_it_takes_up_to_ten_megabytes():
    assert files(JPEG.ljust(10 * 2**20))[0].size == 10 * 2**20
    with pytest.raises(PortalError, match="larger than 10 MB"):
        files(JPEG.ljust(10 * 2**20 + 1))


def test_it_stores_a_file_once_and_at_most_ten(people):
    request = file_sick_leave(people.zhang, JPEG, JPEG)
    file_sick_leave(people.zhang, JPEG, PDF)
    attachments.add(people.manager, request.pk, files(PDF, name="again"))
    with pytest.raises(PortalError, match="at most 10"):
        attachments.add(people.zhang, request.pk, files(*(JPEG + bytes([each]) for each in range(9))))
    assert stored() == [JPEG, PDF]


def test_it_serves_a_file_to_its_owner_its_approvers_and_hr_alone(people):
    director, copied = hire("E1", "周总"), hire("E2", "抄送")
    amend(people.manager, manager=director.employee)
    ApprovalFlow.objects.create(steps=["manager", people.wang.employee.pk], cc=[copied.employee.pk])
    file_sick_leave(people.zhang, JPEG)
    [shown] = call(people.zhang, "listRequests")["items"][0]["attachments"]

    for user in (people.zhang, people.manager, people.wang, people.hr):
        assert Reader(user).client.get(shown["url"]).content == JPEG
    for user in (people.li, director, copied):
        assert Reader(user).client.get(shown["url"]).status_code == 404
    assert Reader(people.hr).client.get(f"/requests/attachments/{'9' * 30}/").status_code == 404
    assert Client().get(shown["url"]).status_code == 401


@pytest.mark.parametrize(
    ("content", "disposition"), [(JPEG, 'inline; filename="note.jpg"'), (PDF, 'attachment; filename="note.pdf"')]
)
def test_it_serves_a_file_by_token_so_that_nothing_in_it_runs(people, content, disposition):
    number = file_sick_leave(people.zhang, content).attachments.get().pk
    response = Client().get(f"/requests/attachments/{number}/", headers=bearer(people.zhang))
    assert (response.content, response["Content-Disposition"]) == (content, disposition)
    assert {"sandbox", "default-src 'none'"} <= set(response["Content-Security-Policy"].split("; "))
    assert (response["X-Content-Type-Options"], "no-store" in response["Cache-Control"]) == ("nosniff", True)


def test_it_adds_to_a_live_request_for_those_who_may_file_it(people):
    ApprovalFlow.objects.create(steps=[people.wang.employee.pk])
    request = file_sick_leave(people.zhang)
    call(people.wang, "decideRequests", requestIds=[str(request.pk)], approve=True)
    attachments.add(people.zhang, request.pk, files(JPEG))
    for user, cause in ((people.wang, "Only its owner"), (people.li, "not found")):
        with pytest.raises(PortalError, match=cause):
            attachments.add(user, request.pk, files(PDF))
    call(people.hr, "cancelRequest", requestId=str(request.pk))
    with pytest.raises(PortalError, match="already settled"):
        attachments.add(people.hr, request.pk, files(PDF))
    assert stored() == [JPEG]


def test_it_lets_whoever_added_a_file_remove_it_until_a_step_is_decided(people):
    LeaveType.objects.filter(code="sick").update(attachment_over_days=0)
    ApprovalFlow.objects.create(steps=["manager", "hr"])
    request = file_sick_leave(people.zhang, JPEG, PDF)
    first, second = request.attachments.values_list("pk", flat=True)

    def refusal(user):
        with pytest.raises(PortalError) as refused:
            attachments.remove(user, request.pk, second)
        return refused.value.message

    assert "Only whoever added" in refusal(people.manager)
    attachments.remove(people.zhang, request.pk, first)
    assert "needs an attachment" in refusal(people.zhang)
    call(people.manager, "decideRequests", requestIds=[str(request.pk)], approve=True)
    assert "only HR" in refusal(people.zhang)
    attachments.remove(people.hr, request.pk, second)
    assert stored() == []
