from attendance.models.approval import ApprovalFlow, ApprovalStep, Withdrawal
from attendance.models.attachments import Attachment
from attendance.models.clocks import Clock, ClockRecord, RangeRequest
from attendance.models.closing import ClosedMonth, ClosedSheet
from attendance.models.excuses import Excuse
from attendance.models.groups import AttendanceGroup, GroupMembership
from attendance.models.leave import BalanceAdjustment, LeaveType
from attendance.models.month_end import MonthConfirmation, Reminder
from attendance.models.punches import Punch
from attendance.models.requests import Request
from attendance.models.schedule import Policy, RotaEntry, Shift, ShiftAssignment
from attendance.models.sites import PunchPlace, Site

__all__ = [
    "ApprovalFlow",
    "ApprovalStep",
    "Attachment",
    "AttendanceGroup",
    "BalanceAdjustment",
    "Clock",
    "ClockRecord",
    "ClosedMonth",
    "ClosedSheet",
    "Excuse",
    "GroupMembership",
    "LeaveType",
    "MonthConfirmation",
    "Policy",
    "Punch",
    "PunchPlace",
    "RangeRequest",
    "Reminder",
    "Request",
    "RotaEntry",
    "Shift",
    "ShiftAssignment",
    "Site",
    "Withdrawal",
]
