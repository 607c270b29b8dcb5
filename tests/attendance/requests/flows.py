from attendance.models import ApprovalFlow, LeaveType
from officeportal.company.models import Department
from officeportal.notifications.models import Notification


def flow(type, *steps, over=0, department=None, cc=()):
    """A step is a word, or a user."""
    leave_type = LeaveType.objects.filter(code=type).first()
    return ApprovalFlow.objects.create(
        kind="leave" if leave_type else type,
        leave_type=leave_type,
        over_days=over,
        department=department and Department.objects.get(path=department),
        steps=[step if isinstance(step, str) else step.employee.pk for step in steps],
        cc=[user.employee.pk for user in cc],
    )


def approvers(request):
    return [step["approver"] for step in request["steps"]]


def news():
    """Who was told what since the last look."""
    told = list(Notification.objects.order_by("pk").values_list("recipient__first_name", "kind"))
    Notification.objects.all().delete()
    return told
