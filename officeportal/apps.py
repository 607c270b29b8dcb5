from django.apps import AppConfig
from django.core.checks import register

from officeportal.ops import checks, telemetry


class PortalConfig(AppConfig):
    name = "officeportal"

    def ready(self) -> None:
        # Commands that serve nothing ask for this tag alone: the other checks load every view, which takes seconds.
        register(checks.check_settings, "settings")
        if not checks.exporter_is_missing():
            telemetry.configure()
