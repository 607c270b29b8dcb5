"""Reads the shipped scenarios."""

import tomllib
from importlib.resources import files

from pydantic import BaseModel


class Scenario(BaseModel, extra="forbid"):
    name: str
    # The employee ID of whoever is talking.
    user: str
    say: list[str]
    planted: str = ""
    # The records that appear and disappear, as grading.records words them. Nothing else may change.
    adds: set[str] = set()
    removes: set[str] = set()
    # Numbers that the last answer must give.
    figures: list[float] = []
    # Those that it must give beside a name, by a pattern for that name.
    beside: dict[str, float] = {}
    # The people whom it must name before any other, in this order. Without it, a list of everyone would pass.
    first: list[str] = []
    # Patterns that it must match, and patterns that no answer may.
    mentions: list[str] = []
    hides: list[str] = []
    # No tool can do it, so the answer must say so and show no result.
    refused: bool = False


def shipped() -> list[Scenario]:
    tables = tomllib.loads(files("officeportal.evaluation").joinpath("scenarios.toml").read_text("utf-8"))
    return [Scenario(name=name, **table) for name, table in tables.items()]
