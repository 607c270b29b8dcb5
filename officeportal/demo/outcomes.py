from collections.abc import Iterable

from officeportal.core.errors import PortalError


def require_stored(outcomes: Iterable[object]) -> None:
    """Bulk services report a bad row and go on, but the demo has none to spare."""
    for outcome in outcomes:
        if isinstance(outcome, PortalError):
            raise outcome
