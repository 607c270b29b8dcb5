"""What a notification can be about. Each app declares its own kinds when it is loaded."""

from django_stubs_ext import StrOrPromise

KINDS: dict[str, StrOrPromise] = {}


def declare_kind(code: str, label: StrOrPromise) -> str:
    """Programs read the code, and people see the label where they choose what comes by mail."""
    KINDS[code] = label
    return code
