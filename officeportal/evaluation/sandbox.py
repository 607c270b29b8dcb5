"""Gives the evaluation a process of its own, which never learns where the company's data is."""

import os
import sys
from multiprocessing import get_context
from tempfile import TemporaryDirectory

import django
from django.utils import translation

from officeportal.core.errors import PortalError
from officeportal.evaluation.scenarios import Scenario

# Empty rather than absent, or a .env file would fill them in again.
_UNSET = (
    *("DATABASE_URL", "REDIS_URL", "SECRET_KEY", "PUBLIC_URL", "EMAIL_URL", "OTEL_EXPORTER_OTLP_ENDPOINT"),
    *("MCP_CONFIG", "MCP_SESSIONS", "EXTRA_APPS", "EXTRA_TOOL_MODULES", "CLOCK_IN", "TIME_ZONE", "HOLIDAY_COUNTRY"),
    *("DINGTALK_CLIENT_ID", "DINGTALK_CLIENT_SECRET", "FEISHU_APP_ID", "FEISHU_APP_SECRET"),
    *("WECOM_BOT_ID", "WECOM_BOT_SECRET", "OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET"),
)
_INTERRUPTED = 130


def _inside(scenarios: list[Scenario], trials: int, language: str) -> None:
    with TemporaryDirectory(prefix="officeportal-evaluation-", ignore_cleanup_errors=True) as home:
        os.environ.update(
            dict.fromkeys(_UNSET, ""),
            DJANGO_SETTINGS_MODULE="officeportal.settings",
            OFFICEPORTAL_HOME=home,
            RATE_LIMIT="0",
            LOG_LEVEL="DEBUG" if os.environ.get("LOG_LEVEL", "").upper() == "DEBUG" else "ERROR",
        )
        django.setup()
        translation.activate(language)
        # Models can be imported only now.
        from officeportal.evaluation.run import run

        try:
            run(scenarios, trials)
        except PortalError as refusal:
            sys.exit(refusal.message)
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)


def evaluate(scenarios: list[Scenario], trials: int) -> int:
    """The exit status."""
    process = get_context("spawn").Process(target=_inside, args=(scenarios, trials, translation.get_language()))
    process.start()
    try:
        process.join()
    except KeyboardInterrupt:
        # It has heard the same Ctrl-C, and is removing its folder.
        process.join()
    return process.exitcode or 0
