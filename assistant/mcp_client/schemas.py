"""Input schemas in the plain form that every provider takes. The tool itself still validates in full."""

from functools import lru_cache
from typing import Any

from pydantic_core import from_json, to_json

from officeportal.core.text import storable_json

_DROPPED = {"$defs", "definitions", "$schema", "$id", "$ref", "title", "pattern", "maxLength", "patternProperties"}
_NESTED = {"items", "prefixItems", "additionalProperties", "propertyNames", "not", "anyOf", "oneOf", "allOf"}
# References can multiply a small schema beyond any size.
_MOST_REFERENCES = 200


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


def plain_schema(schema: dict[str, Any]) -> dict[str, Any]:
    return _plain_schema(to_json(schema))


@lru_cache(maxsize=512)
def _plain_schema(text: bytes) -> dict[str, Any]:
    """Each person's list is fetched apart, and mostly holds the same schemas."""
    schema = storable_json(from_json(text))
    return {"type": "object", "properties": {}, **_Flattener(schema).plain(schema)}
