"""Writes docs/tools.md from the tools: `python -m tests.mcp_endpoint.reference`."""

import os

import django

from tests.support.needs import ROOT

PAGE = ROOT / "docs" / "tools.md"
INTRODUCTION = """\
# Tool reference

Generated from the code by `python -m tests.mcp_endpoint.reference`; a test fails when it is out of date.
[The MCP page](mcp.md) says how to connect and who may call what. The [attendance figures](figures.md) and the
[booking rules](rooms.md) have pages of their own.

- Dates are `YYYY-MM-DD`, months `YYYY-MM`, times `HH:MM` and moments `YYYY-MM-DD HH:MM`, in the company's time zone.
  `2025-3`, `2025年3月`, `9:00`, full-width digits and ISO moments are read too.
- `employeeId` and `roomId` take an ID in any letter case, or a name. A name that fits several is refused, with the
  candidates. `department` includes its sub-departments.
- An unknown argument is refused. `null` leaves an argument out, as does a blank for anything but text. A choice may be
  in any letter case, and one value may stand for a list. Text has at most 500 characters.
- A result is structured content, with the same JSON as text. Every field is always there; `?` marks those that can be
  `null`. IDs are strings."""


def type_of(schema):
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if "anyOf" in schema:
        return " or ".join(type_of(each) for each in schema["anyOf"] if each.get("type") != "null")
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if schema["type"] == "array":
        return f"list of {type_of(schema['items'])}"
    if schema["type"] == "object":
        return f"map to {type_of(schema['additionalProperties'])}"
    bounds = f", {schema['minimum']} to {schema['maximum']}" if "maximum" in schema else ""
    return schema.get("format", schema["type"]) + bounds


def argument_table(schema):
    rows = ["| Argument | Type | Default | Notes |", "|---|---|---|---|"]
    for name, each in schema["properties"].items():
        default = f"`{str(each['default']).lower()}`" if each.get("default", "") != "" else ""
        default = "required" if name in schema.get("required", []) else default
        rows.append(f"| `{name}` | {type_of(each)} | {default} | {each.get('description', '')} |")
    return "\n".join(rows)


def field_table(schema):
    names = {}
    for name, each in schema["properties"].items():
        names.setdefault(type_of(each), []).append(f"`{name}`" + "?" * ({"type": "null"} in each.get("anyOf", [])))
    rows = (f"| {', '.join(fields)} | {kind} |" for kind, fields in names.items())
    return [schema.get("description"), "\n".join(["| Result field | Type |", "|---|---|", *rows])]


def effect(tool):
    return "Changes or removes data" if tool.destructive else "Adds data" if tool.writes else "Reads"


def page():
    from mcp_endpoint.registry import all_tools

    tools = all_tools().values()
    index = (f"| [`{tool.name}`](#{tool.name.lower()}) | {tool.title} | {effect(tool)} |" for tool in tools)
    parts = [INTRODUCTION, "\n".join(["| Tool | Title | Effect |", "|---|---|---|", *index])]
    shapes = {}
    for tool in tools:
        parts += [f"## {tool.name}", tool.description, argument_table(tool.input_schema)]
        parts += field_table(tool.output_schema)
        shapes |= tool.output_schema.get("$defs", {})
    parts.append("## Objects in results")
    for name in sorted(shapes):
        parts += [f"### {name}", *field_table(shapes[name])]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    PAGE.write_text(page())
