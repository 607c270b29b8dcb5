from typing import Any

from django.core import checks
from django.utils.translation import gettext as _
from pydantic import ValidationError

from assistant.mcp_client import config


def _unusable(hint: str) -> checks.Error:
    return checks.Error(_("The setting %(name)s cannot be used.") % {"name": "MCP_CONFIG"}, hint, id="assistant.E001")


def check_connections(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        servers = config.servers()
    except ValidationError as error:
        faults = [(".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors()]
        return [_unusable(": ".join(filter(None, fault))) for fault in faults]
    except (OSError, UnicodeError) as error:
        return [_unusable(_("Name a JSON file in UTF-8 that this user may read: %(cause)s") % {"cause": error})]
    # Other programs' keys are common in such a file, but a misspelt `exclude` must not pass in silence.
    return [
        checks.Warning(
            _("MCP_CONFIG: “%(key)s” of “%(server)s” is not a known key, and is ignored.")
            % {"key": key, "server": server.name},
            id="assistant.W001",
        )
        for server in servers
        for key in server.model_extra or {}
    ]
