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
from officeportal.core.outages import storage
from officeportal.core.text import one_line


def main() -> None:
    # At the default of 700, a quarter of the start-up and of bulk work goes to collections that free nothing.
    gc.set_threshold(20_000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "officeportal.settings")
    try:
        django.setup()
    except OSError as error:
        # Making the data folder or the secret key failed, so there are no settings and no translations.
        if error.errno in storage.NO_ROOM:
            sys.exit(f"The disk is full: {error.strerror}")
        raise
    locale = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    translation.activate(os.environ.get("LANGUAGE_CODE") or ("zh-hans" if locale.startswith("zh") else "en"))
    try:
        execute_from_command_line(sys.argv)
    except PortalError as refusal:
        sys.exit(refusal.message)
    except Exception as error:
        if storage.is_disk_full(error):
            sys.exit(storage.disk_full_message())
        if isinstance(error, OperationalError):
            sys.exit(_("The database cannot be used: %(cause)s") % {"cause": one_line(str(error))})
        raise
