"""The `officeportal` command, which is also `manage.py`."""

import os
import sys

import django
from django.core.management import execute_from_command_line
from django.utils import translation


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "officeportal.settings")
    django.setup()
    locale = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    translation.activate(os.environ.get("LANGUAGE_CODE") or ("zh-hans" if locale.startswith("zh") else "en"))
    execute_from_command_line(sys.argv)
