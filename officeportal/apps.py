from django.apps import AppConfig
from django.core.checks import register
from django.db.backends.signals import connection_created

from officeportal.core.database.parameters import use_sqlites_own_limit
from officeportal.ops import checks, telemetry


class PortalConfig(AppConfig):
    name = "officeportal"

    def ready(self) -> None:
        connection_created.connect(use_sqlites_own_limit)
        # Commands that serve nothing ask for this tag alone: the other checks load every view, which takes seconds.
        register(checks.check_settings, "settings")
        if not checks.exporter_is_missing():
            telemetry.configure()
