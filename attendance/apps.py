from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class AttendanceConfig(AppConfig):
    name = "attendance"
    verbose_name = _("Attendance")

    def ready(self) -> None:
        from attendance import glossary, receivers, seeds  # noqa: F401
        from attendance.clocks import notices  # noqa: F401
        from attendance.closing import reminders  # noqa: F401
        from attendance.leave import absences  # noqa: F401
        from attendance.punches import places  # noqa: F401
        from attendance.requests import approval  # noqa: F401

        post_migrate.connect(seeds.seed, sender=self)
