"""A recipe's settings, read from its signature: the annotation gives the values allowed."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from sharedtask.core.errors import choose, refuse

Value = str | int | float | bool
SWITCH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Setting:
    """Every number among the settings is a size or a rate, so it is above zero."""

    name: str
    default: Value
    choices: tuple[str, ...] = ()

    def read(self, value: object) -> Value:
        """The value in the type of the default, whether it came typed or as text."""
        text = str(value)
        if self.choices:
            return choose({choice: choice for choice in self.choices}, text, self.name)
        if isinstance(self.default, bool):
            return choose(SWITCH, text.lower(), f"value of {self.name}")
        return text if isinstance(self.default, str) else self._number(text)

    def _number(self, text: str) -> float:
        whole = isinstance(self.default, int)
        try:
            number = int(text) if whole else float(text)
        except ValueError:
            number = math.nan
        if not 0 < number < math.inf:
            raise refuse(f"{self.name} must be a {'whole ' * whole}number above 0, not {text!r}", usage=True)
        return number

    def __str__(self) -> str:
        others = [choice for choice in self.choices if choice != self.default]
        return "|".join([spell(self.name, self.default), *others])


def spell(name: str, value: Value) -> str:
    return f"{name}={str(value).lower() if isinstance(value, bool) else value}"


def settings_of(recipe: Callable[..., Any]) -> dict[str, Setting]:
    return {
        name: Setting(
            name, given.default, get_args(given.annotation) if get_origin(given.annotation) is Literal else ()
        )
        for name, given in inspect.signature(recipe).parameters.items()
        if given.kind is given.KEYWORD_ONLY
    }
