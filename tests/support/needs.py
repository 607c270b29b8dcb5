"""What a test needs from the machine. Without it the test skips, but in CI it fails."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def need(found, reason):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return found


def need_program(name):
    return need(shutil.which(name), f"{name} is not on PATH")


def outside_file(relative_path):
    """A file that may not be kept in this repository, such as a real export."""
    path = ROOT.parent / "shared" / relative_path
    if not path.exists():
        pytest.skip(f"{relative_path} is kept outside the repository")
    return path
