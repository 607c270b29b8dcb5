"""Reads settings from the environment. A wrong value becomes a system check with a hint, not a traceback."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import environ
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

Value = TypeVar("Value")

# The hint for each setting that could not be read. Values are left out, since they may hold a password.
problems: dict[str, StrOrPromise] = {}
retention_hint = _("Give a number of days, or 0 to keep them forever.")

if Path(".env").is_file():
    environ.Env.read_env(".env")


def setting(name: str, default: Value, parse: Callable[[str], Value], hint: StrOrPromise) -> Value:
    text = os.environ.get(name, "").strip()
    if not text:
        return default
    try:
        return parse(text)
    except (ValueError, LookupError, OSError, ImproperlyConfigured):
        problems[name] = hint
        return default


def one_of(*choices: str) -> Callable[[str], str]:
    by_lower_case = {choice.lower(): choice for choice in choices}
    return lambda text: by_lower_case[text.lower()]


def positive_number(text: str) -> int:
    if not (number := whole_number(text)):
        raise ValueError(text)
    return number


def whole_number(text: str) -> int:
    if (number := int(text)) < 0:
        raise ValueError(text)
    return number
