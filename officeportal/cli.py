"""The `officeportal` command, which is also `manage.py`."""

import gc
import os
import sys

import django
from django.core.management import execute_from_command_line
from django.db import OperationalError
from django.utils import translation
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError


def main() -> None:
    # At the default of 700, a quarter of the start-up and of bulk work goes to collections that free nothing.
    gc.set_threshold(20_000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "officeportal.settings")
    django.setup()
    locale = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    translation.activate(os.environ.get("LANGUAGE_CODE") or ("zh-hans" if locale.startswith("zh") else "en"))
    try:
        execute_from_command_line(sys.argv)
    except PortalError as refusal:
        sys.exit(refusal.message)
    except OperationalError as error:
        sys.exit(_("The database cannot be used: %(cause)s") % {"cause": error})
