"""System checks that turn a wrong setting into a message with a hint."""

from importlib.util import find_spec
from typing import Any

import holidays
from django.conf import settings
from django.core.checks import CheckMessage, Error
from django.utils.translation import gettext as _

from officeportal.ops import telemetry
from officeportal.settings.environment import problems


def exporter_is_missing() -> bool:
    return telemetry.exporter_is_set() and not find_spec("opentelemetry.exporter")


def check_settings(**kwargs: Any) -> list[CheckMessage]:
    hints = dict(problems)
    if settings.HOLIDAY_COUNTRY not in holidays.registry.EntityLoader.get_country_codes():
        hints["HOLIDAY_COUNTRY"] = _("Use a two-letter country code, such as CN.")
    if exporter_is_missing():
        hints["OTEL_EXPORTER_OTLP_ENDPOINT"] = _("Install the portal with its “otlp” extra.")
    return [
        Error(_("The setting %(name)s cannot be used.") % {"name": name}, hint=str(hint), id="officeportal.E001")
        for name, hint in hints.items()
    ]
