"""Keeps released import paths working, from the table in `moved`. Each top-level package installs it."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from officeportal.core.moved import MODULES, NAMES


def _forward_names(module: ModuleType) -> None:
    """Lets a module answer for the names and submodules that it had under any of its released paths."""
    paths = [module.__name__, *(old for old, new in MODULES.items() if new == module.__name__)]
    names = {name: target for path in paths for name, target in NAMES.get(path, {}).items()}
    submodules = {old.rpartition(".")[2]: old for old in MODULES if old.rpartition(".")[0] in paths}

    def forward(name: str) -> Any:
        if name == "__all__":
            return [each for each in [*dir(module), *names] if not each.startswith("_")]
        if name in names:
            return resolve_name(names[name])
        if name in submodules:
            return import_module(submodules[name])
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    module.__getattr__ = forward  # type: ignore[method-assign]


class _MovedModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        # The same object under both paths, so that a patch through one shows through the other.
        sys.modules[module.__name__] = moved = import_module(MODULES[module.__name__])
        _forward_names(moved)


class _ModuleWithMovedNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward_names(module)


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _MovedModule())
        if name in NAMES and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _ModuleWithMovedNames(name, spec.origin)
            return spec
        return None


# First, or a folder that an upgrade has left with only its __pycache__ would be found instead.
sys.meta_path.insert(0, _Finder())
