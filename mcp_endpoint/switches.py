"""Switching a tool off takes it from every MCP client and from the assistant, at once and in every process."""

from typing import Any

from django.contrib.auth.models import User
from django.db import connection
from django.utils.translation import gettext as _

from mcp_endpoint.models import ToolSwitch
from mcp_endpoint.registry import all_tools
from officeportal.core.errors import PortalError


def switched_off() -> set[str]:
    # Asked on every call, where the ORM would take longer to write this than the database takes to answer.
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT name FROM {ToolSwitch._meta.db_table} WHERE NOT enabled")
        return {name for (name,) in cursor.fetchall()}


def save_switch(actor: User, switch: ToolSwitch) -> None:
    if not actor.is_superuser:
        raise PortalError(_("Only a superuser may switch tools on or off."), "forbidden")
    switch.save()


def add_missing_switches(**signal: Any) -> None:
    if ToolSwitch._meta.db_table in connection.introspection.table_names():
        ToolSwitch.objects.bulk_create([ToolSwitch(name=name) for name in all_tools()], ignore_conflicts=True)
