"""What a release offers to programs, as sets of facts. It runs on any release's code, so it imports little of it."""

import ast
import inspect
import json
import re
from importlib import import_module
from pathlib import Path

from django.conf import settings
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver
from drf_spectacular.generators import SchemaGenerator

import officeportal
from mcp_endpoint.prompts import PROMPTS
from mcp_endpoint.registry import all_tools
from mcp_endpoint.resources import RESOURCES

PACKAGES = ("officeportal", "attendance", "meetingrooms", "mcp_endpoint", "assistant")
# What docs/extending.md offers. Here parameters and members are kept too, and elsewhere the names.
OFFERED = (
    *("attendance", "meetingrooms", "officeportal.company", "officeportal.core"),
    *("mcp_endpoint.fields", "mcp_endpoint.registry"),
)
SOURCE = Path(officeportal.__file__).parent.parent


def _shape(path, schema, definitions):
    """A fact for each field, at any depth: its types, its default and each of its choices."""
    while "$ref" in schema or "allOf" in schema:
        schema = schema["allOf"][0] if "allOf" in schema else definitions[schema["$ref"].rpartition("/")[2]]
    options = schema.get("anyOf", [])
    yield f"{path}: {' or '.join(each.get('type', 'object') for each in options) or schema.get('type')}"
    if "default" in schema:
        yield f"{path} is by default {schema['default']!r}"
    yield from (f"{path} may be {choice}" for choice in schema.get("enum", ()))
    inner = {f".{name}": each for name, each in schema.get("properties", {}).items()}
    inner |= {f"|{number}": each for number, each in enumerate(options) if each.keys() - {"type"}}
    if isinstance(member := schema.get("items", schema.get("additionalProperties")), dict):
        inner["[]"] = member
    for suffix, each in inner.items():
        yield from _shape(path + suffix, each, definitions)


def _tools():
    for name, tool in all_tools().items():
        yield f"{name} {'writes' if tool.writes else 'reads'}"
        yield from _shape(f"{name} arguments", tool.input_schema, {})
        yield from _shape(f"{name} result", tool.output_schema, tool.output_schema.get("$defs"))
    yield from (f"resource {resource.uri}" for resource in RESOURCES)
    yield from (f"prompt {name} {argument}" for name, prompt in PROMPTS.items() for argument in prompt.arguments)


def _api():
    document = SchemaGenerator().get_schema(public=True)
    yield from (f"{method} {path}" for path, methods in document["paths"].items() for method in methods)
    for name, schema in document["components"]["schemas"].items():
        yield from _shape(name, schema, document["components"]["schemas"])


def _routes(patterns, prefix="/"):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, f"{prefix}{each.pattern}")
        # The admin's page for an app has one pattern, which lists every app.
        elif each.name != "app_list":
            yield f"{prefix}{each.pattern}"


def _arguments_of_commands():
    for name, app in get_commands().items():
        if app.startswith(PACKAGES):
            for action in load_command_class(app, name).create_parser("officeportal", name)._actions:
                yield from ((f"{name} {flag}", action) for flag in action.option_strings or [action.dest])


def _settings():
    source = "".join(path.read_text() for path in (SOURCE / "officeportal").rglob("*.py"))
    yield from (f"${name}" for name in re.findall(r'(?:setting|environ\.get|_words)\(\s*"([A-Z_]+)"', source))
    yield from (name for name in dir(import_module("officeportal.settings")) if name.isupper() and name[0] != "_")


def facts():
    """Each may be added to, and none may go."""
    sockets = import_module(settings.ASGI_APPLICATION.rpartition(".")[0]).websocket_application.routes
    return {
        "tools": sorted(set(_tools())),
        "api": sorted(set(_api())),
        "routes": sorted({*_routes(get_resolver().url_patterns), *_routes(sockets, "socket ")}),
        "commands": sorted(f"{name} = {action.default!r}" for name, action in _arguments_of_commands()),
        "settings": sorted(set(_settings())),
    }


def required():
    """By tool and by command. A later release may require no more."""
    found = {name: tool.input_schema.get("required", []) for name, tool in all_tools().items()}
    for name, action in _arguments_of_commands():
        found.setdefault(name.split()[0], []).extend([name] * action.required)
    return found


def _defined_in(path):
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from (each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name


def parameters_or_members(value):
    if inspect.isclass(value):
        return sorted(name for name in vars(value) if name[0] != "_")
    return list(inspect.signature(value).parameters) if inspect.isfunction(value) else []


def names():
    """By module, each public name that it defines."""
    found = {}
    for path in sorted(path for package in PACKAGES for path in (SOURCE / package).rglob("*.py")):
        module = ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")
        if "migrations" not in path.parts:
            public = [name for name in _defined_in(path) if name[0] != "_" and hasattr(import_module(module), name)]
            found[module] = {
                name: parameters_or_members(getattr(import_module(module), name)) if module.startswith(OFFERED) else []
                for name in public
            }
    return found


def write(path):
    snapshot = {"facts": facts(), "required": required(), "names": names()}
    Path(path).write_text(json.dumps(snapshot, ensure_ascii=False, indent=0) + "\n")
