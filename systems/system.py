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
        """Whether a hub name or a path ends in the original's name, but for the suffixes of a file of vectors."""
        name = PurePath(str(value)).name
        for suffix in (".gz", ".vec", ".bin"):
            name = name.removesuffix(suffix)
        return name == PurePath(self.name).name


@dataclass(frozen=True)
class System:
    """`recipe` takes a Setup and settings by keyword, and returns an unfitted scikit-learn classifier of posts."""

    recipe: Callable[..., Any]
    source: str
    needs: tuple[str, ...] = ()
    original: Original | None = None

    @property
    def summary(self) -> str:
        """The first line of the recipe's docstring."""
        docstring = inspect.getdoc(self.recipe) or ""
        return docstring.partition("\n")[0]

    @property
    def settings(self) -> dict[str, Setting]:
        """What a user may change, by name."""
        return settings_of(self.recipe)

    def changes(self, given: Mapping[str, object]) -> dict[str, Value]:
        """The given settings, checked and typed, without those that equal their default."""
        settings = self.settings
        if given and not settings:
            raise refuse("this system has no settings", f"Leave out {', '.join(given)}", code="no-settings", usage=True)
        # A mistyped name is reported before any bad value.
        named = [choose(settings, name.replace("-", "_"), "setting") for name in given]
        changes = {}
        for setting, value in zip(named, given.values(), strict=True):
            typed = setting.read(value)
            if typed != setting.default:
                changes[setting.name] = typed
        return changes

    def substitution(self, changes: Mapping[str, Value]) -> str:
        """What stands in for the paper's pretrained resource, in words; empty if nothing does."""
        if self.original is None:
            return ""
        setting = self.settings[self.original.setting]
        value = changes.get(setting.name, setting.default)
        if self.original.is_named_by(value):
            return ""
        substitute = value or self.original.otherwise
        return f"{substitute} in place of {self.original.name}"

    def build(self, setup: Setup, changes: Mapping[str, Value]) -> Any:
        """Call the recipe, once the libraries that it needs are known to be there."""
        require(*self.needs)
        return self.recipe(setup, **changes)


def require(*modules: str, remedy: str = INSTALL) -> None:
    """Refuse with the command to install them if any of these modules is missing. None is imported."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise refuse(f"this system needs {' and '.join(missing)}", remedy, code="missing-extra")
