from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class MeetingRoomsConfig(AppConfig):
    name = "meetingrooms"
    verbose_name = _("Meeting rooms")

    def ready(self) -> None:
        import_module("meetingrooms.bookings.leavers")
        import_module("meetingrooms.calendars.feeds")
        import_module("meetingrooms.glossary")
