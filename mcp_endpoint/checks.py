from typing import Any

from django.core.checks import CheckMessage, Error
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext as _

from mcp_endpoint.registry import all_tools


def check_tool_modules(**kwargs: Any) -> list[CheckMessage]:
    try:
        all_tools()
    except (ImportError, ImproperlyConfigured) as error:
        message = _("The setting %(name)s cannot be used.") % {"name": "EXTRA_TOOL_MODULES"}
        hint = _("List modules of tools that the portal can load: %(cause)s") % {"cause": error}
        return [Error(message, hint=hint, id="mcp_endpoint.E001")]
    return []
