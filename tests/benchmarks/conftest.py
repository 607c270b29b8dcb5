"""Benchmarks report figures beside their targets. A missed target is shown, not failed: machines differ."""

import pytest

from tests.support import processes

_figures = []


@pytest.fixture(autouse=True, scope="session")
def _unshared_memory():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(processes, "ForkedPython", processes.cold_python)
        yield


@pytest.fixture
def figure():
    def report(work, measured, target="", met=None):
        _figures.append((work, measured, target, {None: "", True: "yes", False: "NO"}[met]))

    return report


def pytest_terminal_summary(terminalreporter):
    for row in [("Work", "Measured", "Target", "Met"), ("---",) * 4, *_figures]:
        terminalreporter.write_line(f"| {' | '.join(row)} |")
