from django.conf import settings


def absolute_url(path: str = "") -> str:
    """An address for a link that leaves the portal, as in a mail or a tool's result."""
    return f"{settings.PUBLIC_URL or settings.LOCAL_URL}{path}"
