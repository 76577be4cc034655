"""Where plug-ins come from: this package, an installed one's entry points, or a file that the user names.

A task file only ever names a metric, so opening one never runs code that came with it.
"""

import hashlib
import sys
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sharedtask.core.errors import SharedTaskError, listing, refuse
from sharedtask.core.files import PathLike
from sharedtask.core.wording import Worded
from sharedtask.reading.source import Blob, read_file

if TYPE_CHECKING:
    from sharedtask.tasks.kinds.plugins.definition import Plugin

ENTRY_POINTS = "sharedtask.metrics"
SHIPPED = ("bleu", "bleu_zh", "bleu_char", "chrf", "chrf_plus")
HOW_TO_LOAD = "install its package, or " + Worded("call `sharedtask.use_plugin(FILE)`", "give --plugin FILE")
HASH_LENGTH = 8
files_in_use: list[Blob] = []
"""As they were when they were loaded, for another process to load the same."""
_from_the_user: dict[str, "Plugin"] = {}


def use_plugin(file: PathLike | None = None, /, **metrics: "Plugin") -> list[str]:
    """Let this process use the metrics that a Python file defines, or those given by name. Returns their names."""
    names = [] if file is None else use_source(read_file(file))
    for name, plugin in metrics.items():
        _register(name, _checked(name, plugin))
    return [*names, *metrics]


def use_source(file: Blob) -> list[str]:
    """The same, for a file that has been read."""
    plugins = _defined_in(file)
    for name, plugin in plugins.items():
        _register(name, plugin)
    files_in_use.append(file)
    return list(plugins)


def _register(name: str, plugin: "Plugin") -> None:
    if name in SHIPPED:
        raise refuse(f"{name!r} could be ours or the plug-in's", "Rename the plug-in's", code="ambiguous-plugin")
    _from_the_user[name] = plugin


def _defined_in(file: Blob) -> dict[str, "Plugin"]:
    """Each has the file's hash in its version, so that a signature shows any change to it."""
    import types
    from dataclasses import replace

    from sharedtask.tasks.kinds.plugins.definition import Plugin

    digest = hashlib.sha256(file.data).hexdigest()[:HASH_LENGTH]
    module = types.ModuleType(f"sharedtask_plugin_{digest}")
    module.__file__ = file.name
    sys.modules[module.__name__] = module
    try:
        exec(compile(file.data, file.name, "exec"), vars(module))
    except Exception as error:
        cause = f"cannot be run: {type(error).__name__}: {error}"
        raise refuse(cause, file=file.name, code="plugin-failed") from error
    plugins = {name: value for name, value in vars(module).items() if isinstance(value, Plugin)}
    if not plugins:
        remedy = "Make one with sharedtask.item_metric or sharedtask.summed_metric"
        raise refuse("defines no metric", remedy, file.name, code="plugin-failed")
    return {name: replace(plugin, version=f"{plugin.version}+{digest}") for name, plugin in plugins.items()}


def _checked(name: str, value: Any) -> "Plugin":
    from sharedtask.tasks.kinds.plugins.definition import Plugin

    if not isinstance(value, Plugin):
        cause = f"the plug-in {name} was not made by sharedtask.item_metric or sharedtask.summed_metric"
        raise refuse(cause, code="plugin-failed")
    return value


def is_from_the_user(name: str) -> bool:
    """Whether `use_plugin` was given a metric of this name."""
    return name in _from_the_user


def find_plugin(name: str) -> "Plugin | None":
    """The plug-in of this name, if there is one."""
    if name in _from_the_user:
        return _from_the_user[name]
    if name in SHIPPED:
        return _checked(name, getattr(import_module("sharedtask.tasks.kinds.plugins.translation"), name))
    return _installed(name)


@cache
def _installed(name: str) -> "Plugin | None":
    from importlib.metadata import entry_points

    found = list(entry_points(group=ENTRY_POINTS, name=name))
    if not found:
        return None
    if len({point.value for point in found}) > 1:
        cause = f"several packages have a metric named {name}: {listing(point.value for point in found)}"
        raise refuse(cause, "Uninstall all but one", code="ambiguous-plugin")
    try:
        value = found[0].load()
    except Exception as error:
        cause = f"the plug-in {name} cannot be loaded: {type(error).__name__}: {error}"
        raise refuse(cause, code="plugin-failed") from error
    return _checked(name, value)


def plugin_named(name: str) -> "Plugin":
    """The same, or a stand-in that lets runs be checked and packed, and refuses to score them."""
    from sharedtask.tasks.kinds.plugins.definition import Plugin

    def absent(gold: Any, answer: Any) -> float:
        raise not_at_hand(name)

    return find_plugin(name) or Plugin(absent)


def not_at_hand(name: str) -> SharedTaskError:
    """The error for a plug-in that a task names, and that this process does not have."""
    return refuse(
        f"the metric {name} comes from a plug-in that is not here", "To use it, " + HOW_TO_LOAD, code="no-plugin"
    )
