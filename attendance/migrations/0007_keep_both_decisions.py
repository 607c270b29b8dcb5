from typing import Any

from django.db import migrations


def keep_both_decisions(apps: Any, schema_editor: Any) -> None:
    """A cancellation wrote over the approver. The request's history still has them."""
    alias = schema_editor.connection.alias
    requests, history, steps, withdrawals, employees = (
        apps.get_model(name).objects.using(alias)
        for name in (
            "attendance.Request",
            "attendance.HistoricalRequest",
            "attendance.ApprovalStep",
            "attendance.Withdrawal",
            "company.Employee",
        )
    )
    users = set(apps.get_model("auth.User").objects.using(alias).values_list("pk", flat=True))
    cancelled = requests.filter(status="cancelled", decided_at__isnull=False)
    versions = history.filter(id__in=cancelled.values("pk"), status="approved").order_by("history_id")
    approvals = {version.id: version for version in versions}
    for request in list(cancelled):
        approval = approvals.get(request.pk)
        comment = "" if approval else request.comment
        withdrawals.create(request_id=request.pk, by_id=request.decided_by_id, at=request.decided_at, comment=comment)
        if approval:
            approver = approval.decided_by_id if approval.decided_by_id in users else None
            decision = {"decided_by_id": approver, "decided_at": approval.decided_at, "comment": approval.comment}
            employee = employees.filter(user_id=approver).values_list("pk", flat=True).first() if approver else None
            steps.create(request_id=request.pk, number=1, approver_id=employee, status="approved", **decision)


class Migration(migrations.Migration):
    dependencies = [("attendance", "0006_approval_steps_and_limits")]

    operations = [migrations.RunPython(keep_both_decisions, migrations.RunPython.noop)]
