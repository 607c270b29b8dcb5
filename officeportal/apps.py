from django.apps import AppConfig
from django.core.checks import register

from officeportal import checks, telemetry


class PortalConfig(AppConfig):
    name = "officeportal"

    def ready(self) -> None:
        register(checks.check_settings)
        if not checks.exporter_is_missing():
            telemetry.configure()
