"""What docs/architecture.md says of the layout."""

import ast
import tomllib
from collections import defaultdict

from tests.support.needs import ROOT

PACKAGES = ["officeportal", "attendance", "meetingrooms", "mcp_endpoint", "assistant"]
MOST_FILES = 15


def modules(*packages):
    return [path for package in packages for path in (ROOT / package).rglob("*.py") if path.name != "__init__.py"]


def test_it_keeps_each_folder_small():
    folders = [path.parent for path in modules(*PACKAGES, "tests") if "migrations" not in path.parts]
    assert {str(folder) for folder in folders if folders.count(folder) > MOST_FILES} == set()


def test_it_gives_each_class_name_one_meaning():
    places = defaultdict(list)
    for path in modules(*PACKAGES):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.ClassDef) and node.name not in ("Command", "Migration") and node.name[0] != "_":
                places[node.name].append(str(path.relative_to(ROOT)))
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}


def test_it_gives_every_part_of_officeportal_a_layer():
    [layers, *_others] = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    parts = {path.relative_to(ROOT).with_suffix("").parts[:2] for path in modules("officeportal")}
    assert {".".join(part) for part in parts} - set(" ".join(layers["layers"]).split()) == set()
