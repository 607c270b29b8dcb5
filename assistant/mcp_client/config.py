"""`MCP_CONFIG`: the servers whose tools the assistant offers."""

import os
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from django.conf import settings
from django.utils.translation import gettext as _
from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, Field, HttpUrl, model_validator

PORTAL = "office-tools"


def _address(url: str) -> str:
    HttpUrl(url)
    return url


def _transport(name: object) -> object:
    plain = str(name).lower()
    return "http" if plain.startswith("streamable") else plain


Expanded = Annotated[str, AfterValidator(os.path.expandvars)]
# True for every tool, or names with wildcards.
Selection = bool | list[str]


class Server(BaseModel, coerce_numbers_to_str=True, extra="allow", hide_input_in_errors=True):
    name: str = ""
    type: Annotated[Literal["http", "sse", "stdio"], BeforeValidator(_transport)] | None = Field(
        None, validation_alias=AliasChoices("type", "transport")
    )
    url: Annotated[Expanded, AfterValidator(_address)] = ""
    headers: dict[str, Expanded] = {}
    command: Expanded = ""
    args: list[Expanded] = []
    env: dict[str, Expanded] = {}
    cwd: Expanded | None = None
    disabled: bool = False
    timeout: float = Field(60, gt=0, allow_inf_nan=False)
    include: Selection = True
    exclude: Selection = False
    auto_approve: Selection = Field(False, alias="autoApprove")
    return_direct: Selection = Field(False, alias="returnDirect")
    sampling: bool = False

    @property
    def transport(self) -> Literal["http", "sse", "stdio", "in-process"]:
        if self.command:
            return "stdio"
        if not self.url:
            return "in-process"
        return self.type or ("sse" if self.url.partition("?")[0].rstrip("/").endswith("/sse") else "http")

    @property
    def is_portal(self) -> bool:
        return self.name == PORTAL

    @property
    def acts_as_person(self) -> bool:
        """Whether it gets the credential of the person chatting."""
        return self.is_portal and not self.command and "authorization" not in map(str.lower, self.headers)

    def offers(self, tool: str) -> bool:
        return selects(self.include, tool) and not selects(self.exclude, tool)


def selects(selection: Selection, tool: str) -> bool:
    return selection if isinstance(selection, bool) else any(fnmatchcase(tool, pattern) for pattern in selection)


class ConfigFile(BaseModel, hide_input_in_errors=True):
    servers: dict[str, Server] = Field(alias="mcpServers")

    @model_validator(mode="after")
    def _name_servers(self) -> Self:
        for name, server in self.servers.items():
            server.name = name
            needed = server.command if server.type == "stdio" else server.url or server.command
            if (server.url and server.command) or not (needed or server.is_portal or server.disabled):
                raise ValueError(_("Give “%(server)s” either a url or a command.") % {"server": name})
        return self


@cache
def _read(path: str) -> list[Server]:
    named = ConfigFile.model_validate_json(Path(path).expanduser().read_text("utf-8-sig")).servers if path else {}
    return [server for server in ({PORTAL: Server(name=PORTAL)} | named).values() if not server.disabled]


def servers() -> list[Server]:
    """The portal first, so that its tools keep their names."""
    return _read(settings.MCP_CONFIG)
