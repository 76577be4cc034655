"""A recipe's settings, read from its signature: the annotation gives the values allowed."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from sharedtask.core.errors import choose, refuse

Value = str | int | float | bool
BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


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
            return choose(BOOLEANS, text.lower(), f"value of {self.name}")
        if isinstance(self.default, str):
            return text
        if isinstance(self.default, int):
            return self._positive(text, int, "whole number")
        return self._positive(text, float, "number")

    def _positive(self, text: str, parse: Callable[[str], float], noun: str) -> float:
        try:
            number = parse(text)
        except ValueError:
            number = math.nan
        if not 0 < number < math.inf:
            raise refuse(f"{self.name} must be a {noun} above 0, not {text!r}", code="bad-setting-value", usage=True)
        return number

    def __str__(self) -> str:
        others = [choice for choice in self.choices if choice != self.default]
        return "|".join([spell(self.name, self.default), *others])


def spell(name: str, value: Value) -> str:
    """A setting as a user types it, such as `bfloat16=true`."""
    text = str(value)
    if isinstance(value, bool):
        text = text.lower()
    return f"{name}={text}"


def settings_of(recipe: Callable[..., Any]) -> dict[str, Setting]:
    """A setting for each keyword-only parameter."""
    settings = {}
    for name, parameter in inspect.signature(recipe).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY:
            settings[name] = Setting(name, parameter.default, _choices(parameter.annotation))
    return settings


def _choices(annotation: Any) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return ()
