"""The OpenAPI document and its page."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.views import SpectacularSwaggerSplitView

from officeportal.accounts.api import BearerAuthentication


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From /tokens/ or the create_token command."}


class DocsView(SpectacularSwaggerSplitView):
    """With no inline script or style, which the content security policy forbids."""

    template_name = "api/docs.html"
    url_name = "api-schema"


def without_trailing_slashes(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Each route is served both ways, and documented once."""
    return [each for each in endpoints if each[0].startswith("/api/") and not each[0].endswith("/")]
