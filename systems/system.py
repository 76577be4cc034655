"""A system: a recipe, the settings that it takes, and what it needs."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import Any

from sharedtask.core.errors import choose, refuse
from sharedtask.systems.parts.decisions import Objective
from sharedtask.systems.settings import Setting, Value, settings_of

TORCH = ("torch",)
TRANSFORMERS = ("torch", "transformers")
INSTALL = "Install the neural extra: in the sharedtask clone, run pip install '.[neural]'"


@dataclass(frozen=True)
class Setup:
    """What a recipe may know of the task. It is never told the task's name."""

    languages: tuple[str, ...] = ()
    seed: int = 0
    objective: Objective | None = None
    cache: Path | None = None


@dataclass(frozen=True)
class Original:
    """The pretrained resource that makes a system the paper's, and the setting that names it."""

    setting: str
    name: str
    otherwise: str = ""
    """What is used where the setting is empty."""

    def is_named_by(self, value: Value) -> bool:
        name = PurePath(str(value)).name
        return name.removesuffix(".gz").removesuffix(".vec").removesuffix(".bin") == PurePath(self.name).name


@dataclass(frozen=True)
class System:
    """`recipe` takes a Setup and settings by keyword, and returns an unfitted scikit-learn classifier of posts."""

    recipe: Callable[..., Any]
    source: str
    needs: tuple[str, ...] = ()
    original: Original | None = None

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.recipe) or "").partition("\n")[0]

    @property
    def settings(self) -> dict[str, Setting]:
        return settings_of(self.recipe)

    def changes(self, given: Mapping[str, object]) -> dict[str, Value]:
        """The given settings, checked and typed, without those that equal their default."""
        if given and not self.settings:
            raise refuse("this system has no settings", f"Leave out {', '.join(given)}", usage=True)
        chosen = [(choose(self.settings, name.replace("-", "_"), "setting"), value) for name, value in given.items()]
        return {setting.name: typed for setting, value in chosen if (typed := setting.read(value)) != setting.default}

    def substitution(self, changes: Mapping[str, Value]) -> str:
        """What stands in for the paper's pretrained resource, in words; empty if nothing does."""
        if self.original is None:
            return ""
        value = changes.get(self.original.setting, self.settings[self.original.setting].default)
        if self.original.is_named_by(value):
            return ""
        return f"{value or self.original.otherwise} in place of {self.original.name}"

    def build(self, setup: Setup, changes: Mapping[str, Value]) -> Any:
        require(*self.needs)
        return self.recipe(setup, **changes)


def lacking(*modules: str) -> list[str]:
    return [module for module in modules if find_spec(module) is None]


def require(*modules: str) -> None:
    if missing := lacking(*modules):
        raise refuse(f"this system needs {' and '.join(missing)}", INSTALL)
