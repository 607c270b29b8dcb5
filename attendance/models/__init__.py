from attendance.models.approval import ApprovalFlow, ApprovalStep, Withdrawal
from attendance.models.attachments import Attachment
from attendance.models.closing import ClosedMonth, ClosedSheet
from attendance.models.excuses import Excuse
from attendance.models.groups import AttendanceGroup, GroupMembership
from attendance.models.leave import BalanceAdjustment, LeaveType
from attendance.models.month_end import MonthConfirmation, Reminder
from attendance.models.punches import Punch
from attendance.models.requests import Request
from attendance.models.schedule import Policy, RotaEntry, Shift, ShiftAssignment

__all__ = [
    "ApprovalFlow",
    "ApprovalStep",
    "Attachment",
    "AttendanceGroup",
    "BalanceAdjustment",
    "ClosedMonth",
    "ClosedSheet",
    "Excuse",
    "GroupMembership",
    "LeaveType",
    "MonthConfirmation",
    "Policy",
    "Punch",
    "Reminder",
    "Request",
    "RotaEntry",
    "Shift",
    "ShiftAssignment",
    "Withdrawal",
]
