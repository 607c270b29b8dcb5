"""A program written against a release keeps working."""

import inspect
import re
from importlib import import_module

import pytest

from tests.releases import surface
from tests.releases.recordings import RELEASES, snapshot
from tests.support.processes import manage

pytestmark = pytest.mark.parametrize("release", RELEASES)

# Never offered to extensions, and gone with the code that they were part of: the keyword parser of the first built-in
# interpreter, and the wording of confirmations from arguments. The interpreter's entry points are kept.
RETIRED = re.compile(r"assistant\.(builtin\.(?!interpreter\b|turn\b).+|summary\.Item|wording\.portal_value)")


def test_it_keeps_every_tool_argument_result_field_route_flag_and_setting(release):
    today = surface.facts()
    lost = {part: sorted(set(facts) - set(today[part])) for part, facts in snapshot(release)["facts"].items()}
    assert lost == {part: [] for part in today}


def test_it_requires_no_new_argument(release):
    today, then = surface.required(), snapshot(release)["required"]
    assert {name: set(today[name]) - set(then[name]) for name in then} == {name: set() for name in then}


def is_kept(value, parts):
    if inspect.isclass(value):
        return all(hasattr(value, member) for member in parts)
    if not parts:
        return True
    parameters = list(inspect.signature(value).parameters.values())
    added = parameters[len(parts) :]
    return [each.name for each in parameters[: len(parts)]] == parts and all(
        each.default is not each.empty for each in added
    )


def test_it_imports_each_public_name_with_its_parameters_and_members(release):
    broken = []
    for module, names in snapshot(release)["names"].items():
        if RETIRED.fullmatch(module):
            continue
        import_module(module)
        for name, parts in (
            (name, parts) for name, parts in names.items() if not RETIRED.fullmatch(f"{module}.{name}")
        ):
            exec(f"from {module} import {name}", imported := {})
            broken += [] if is_kept(imported[name], parts) else [f"{module}.{name}"]
    assert broken == []


def test_it_resolves_old_paths_in_each_form_of_import_in_a_new_process(release):
    script = """
import attendance.inbox
from attendance import closing, requests
from attendance.punches import *
from attendance.punches import storing
from assistant.builtin import turn
from assistant.builtin.interpreter import reply_to
from officeportal.company.errors import PortalError
from officeportal.core import errors
print(attendance.inbox is requests.queries, PortalError is errors.PortalError, save_punch is storing.save_punch)
print(requests.decide.__module__, closing.close_month.__module__, turn.Turn.__name__, hasattr(requests, "nothing"))
"""
    outcome = manage("shell", "--no-imports", "-v0", "-c", script)
    assert outcome.stdout.splitlines() == [
        "True True True",
        "attendance.requests.approval attendance.closing.closing Exchange False",
    ], outcome.stderr
