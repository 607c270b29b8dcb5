"""Input schemas in the plain form that every provider takes. The tool itself still validates in full."""

from functools import lru_cache
from typing import Any

from pydantic_core import from_json, to_json

from officeportal.core.text import storable_json

_DROPPED = {"$defs", "definitions", "$schema", "$id", "$ref", "title", "pattern", "maxLength", "patternProperties"}
_DROPPED |= {"if", "then", "else"}
_NESTED = {"items", "prefixItems", "additionalProperties", "propertyNames", "not", "anyOf", "oneOf", "allOf"}
# References can multiply a small schema beyond any size.
_MOST_REFERENCES = 200
_HUGE = 100_000
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
_TYPE_BY_KEYWORD = {
    **dict.fromkeys(("properties", "required", "additionalProperties"), "object"),
    **dict.fromkeys(("items", "prefixItems"), "array"),
    **dict.fromkeys(("format", "minLength"), "string"),
    **dict.fromkeys(("minimum", "maximum"), "number"),
}
_ANY_VALUE: list[dict[str, Any]] = [
    *({"type": name} for name in ("string", "number", "boolean", "object")),
    {"type": "array", "items": {"type": "string"}},
]


class _Flattener:
    def __init__(self, root: dict[str, Any]) -> None:
        self._root = root
        self._references = 0

    def _target(self, reference: str) -> dict[str, Any]:
        self._references += 1
        node: Any = self._root
        for part in reference.split("/")[1:]:
            node = node.get(part) if isinstance(node, dict) else None
        return node if isinstance(node, dict) and reference.startswith("#") else {}

    def plain(self, node: Any, inside: tuple[str, ...] = ()) -> Any:
        if isinstance(node, list):
            return [self.plain(each, inside) for each in node]
        if not isinstance(node, dict):
            return node
        schema: dict[str, Any] = {}
        if isinstance(reference := node.get("$ref"), str):
            is_endless = reference in inside or len(inside) > 8 or self._references > _MOST_REFERENCES
            schema = {"type": "object"} if is_endless else self.plain(self._target(reference), (*inside, reference))
        for key, value in node.items():
            if key == "properties" and isinstance(value, dict):
                schema[key] = {name: self.plain(each, inside) for name, each in value.items()}
            elif key not in _DROPPED and value is not None:
                schema[key] = self.plain(value, inside) if key in _NESTED else value
        return _without_null_branch(schema)


def _without_null_branch(schema: dict[str, Any]) -> dict[str, Any]:
    branches = schema.get("anyOf")
    real = [each for each in branches if each != {"type": "null"}] if isinstance(branches, list) else []
    if len(real) == 1 and isinstance(real[0], dict):
        return real[0] | {key: value for key, value in schema.items() if key != "anyOf"}
    return schema


def _take_branches(schema: dict[str, Any], *keys: str) -> list[dict[str, Any]]:
    taken = [schema.pop(key, None) for key in keys]
    return [each for branches in taken if isinstance(branches, list) for each in branches if isinstance(each, dict)]


def _properties(schema: dict[str, Any]) -> dict[str, Any]:
    return properties if isinstance(properties := schema.get("properties"), dict) else {}


def _merged(schema: dict[str, Any], part: dict[str, Any]) -> dict[str, Any]:
    merged = part | schema
    if _properties(part):
        merged["properties"] = _properties(part) | _properties(schema)
    if isinstance(part.get("required"), list) and isinstance(schema.get("required"), list):
        merged["required"] = schema["required"] + [name for name in part["required"] if name not in schema["required"]]
    return merged


def _properties_of_any(branches: list[dict[str, Any]]) -> dict[str, Any]:
    forms: dict[str, list[Any]] = {}
    for name, form in (item for branch in branches for item in _properties(branch).items()):
        if form not in forms.setdefault(name, []):
            forms[name].append(form)
    return {name: found[0] if len(found) == 1 else {"anyOf": found} for name, found in forms.items()}


def _implied_types(schema: dict[str, Any]) -> list[str]:
    values = [schema["const"]] if "const" in schema else schema.get("enum")
    if isinstance(values, list):
        return list(dict.fromkeys(_TYPES[type(value)] for value in values if value is not None))
    return [name for keyword, name in _TYPE_BY_KEYWORD.items() if keyword in schema][:1]


def _typed(node: Any) -> dict[str, Any]:
    """Kimi refuses a whole request for one value with no `type`, or with one beside `anyOf`."""
    schema = dict(node) if isinstance(node, dict) else {}
    for part in _take_branches(schema, "allOf"):
        schema = _merged(schema, part)
    branches = _take_branches(schema, "anyOf", "oneOf")
    if branches and "properties" in schema:
        # It stays one object, as the top of a schema must.
        schema["properties"], branches = _properties_of_any(branches) | _properties(schema), []
    if not branches and "type" not in schema:
        types = _implied_types(schema)
        if len(types) == 1:
            schema["type"] = types[0]
        else:
            branches = [{"type": name} for name in types] or _ANY_VALUE
    if branches:
        shared = {key: schema.pop(key) for key in ("type", "items") if key in schema}
        return schema | {"anyOf": [_typed(shared | branch) for branch in branches]}
    if "properties" in schema:
        schema["properties"] = {name: _typed(each) for name, each in _properties(schema).items()}
    if "items" in schema:
        items = schema["items"]
        schema["items"] = _typed({"anyOf": items} if isinstance(items, list) else items)
    return schema


def _goes_without_saying(keyword: str, value: Any) -> bool:
    """A model sends only the arguments that are listed, takes one that is left out as off, and nears no huge limit."""
    if keyword == "maximum":
        return isinstance(value, int | float) and value >= _HUGE
    return (keyword == "additionalProperties" and value is False) or (keyword == "default" and value in (False, ""))


def _shortened(schema: dict[str, Any]) -> dict[str, Any]:
    """Every request to a model pays for each keyword again."""
    short = {keyword: value for keyword, value in schema.items() if not _goes_without_saying(keyword, value)}
    if "anyOf" in short:
        short["anyOf"] = list(map(_shortened, short["anyOf"]))
        return short
    if "properties" in short:
        short["properties"] = {name: _shortened(each) for name, each in short["properties"].items()}
    if "items" in short:
        short["items"] = _shortened(short["items"])
    return short


def plain_schema(schema: dict[str, Any]) -> dict[str, Any]:
    return _plain_schema(to_json(schema))


@lru_cache(maxsize=512)
def _plain_schema(text: bytes) -> dict[str, Any]:
    """Each person's list is fetched apart, and mostly holds the same schemas."""
    schema = storable_json(from_json(text))
    return _shortened(_typed({"type": "object", "properties": {}, **_Flattener(schema).plain(schema)}))
