"""Background jobs."""

from django.utils.translation import gettext_lazy as _

from officeportal.settings.environment import setting, whole_number

JOB_MODULES = [
    "attendance.clocks.watch",
    "attendance.requests.approval",
    "meetingrooms.checkin.watch",
    "officeportal.accounts.password_links",
    "officeportal.company.transfers",
    "officeportal.demo.upkeep",
    "officeportal.notifications.sending",
    "officeportal.ops.nightly",
]
BACKUP_DAYS = setting("BACKUP_DAYS", 14, whole_number, _("Give the number of nightly backups to keep, or 0 for none."))
