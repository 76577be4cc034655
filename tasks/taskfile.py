"""Reading a task file, and the rules that hold between its keys."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import Any

from sharedtask.core.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.reading.source import is_encoding
from sharedtask.tasks.kinds.registry import KINDS, kind_named, kind_of
from sharedtask.tasks.layouts.roles import column_roles
from sharedtask.tasks.phases import phase_problems
from sharedtask.tasks.schema import convert, keys_of, missing_key
from sharedtask.tasks.task import FORMAT_VERSION, PLAIN_NAME, Format, SplitSpec, Task


def parse_task(text: str, file: str, path: Path | None = None) -> Task:
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise refuse(f"not valid TOML: {error}", file=file) from error
    if isinstance(version := table.get("format_version"), int) and version > FORMAT_VERSION:
        raise refuse(f"written in task format {version}, which is newer than this release", "Upgrade sharedtask", file)
    problems = list(_kind_problems(table))
    task: Task = convert(table, Task, "", problems)
    if not problems:
        splits = {name: _with_run_columns(task, spec) for name, spec in task.splits.items()}
        task = replace(task, path=path, format=_with_columns(task, task.format), splits=splits)
        problems += [*kind_of(task).problems(), *_formats(task), *_rest(task, "split" in table), *phase_problems(task)]
    if problems:
        raise SharedTaskError(*(replace(problem, file=file) for problem in problems))
    return task


def _with_run_columns(task: Task, spec: SplitSpec) -> SplitSpec:
    if spec.run_format is None:
        return spec
    return replace(spec, run_format=_with_columns(task, spec.run_format))


def _with_columns(task: Task, layout: Format) -> Format:
    return replace(layout, columns=kind_of(task).official_columns(layout))


def _kind_problems(table: dict[str, Any]) -> Iterator[Problem]:
    """The kind decides what the other keys may be, so it is checked with their types."""
    name = table.get("kind")
    if not isinstance(name, str):
        return
    if name not in KINDS:
        yield Problem(f"kind cannot be {name!r}", suggest(name, KINDS), code="unknown-kind")
    elif kind_named(name).has_labels and "labels" not in table:
        yield missing_key("labels")


def _formats(task: Task) -> Iterator[Problem]:
    of_runs = {"format": task.format}
    of_files: dict[str, Format] = {}
    for name, spec in task.splits.items():
        of_files |= {f"splits.{name}.format": spec.format, f"splits.{name}.gold_format": spec.gold_format}
        if spec.run_format:
            of_runs[f"splits.{name}.run_format"] = spec.run_format
    for key, layout in (of_runs | of_files).items():
        yield from _any_format(task, key, layout)
    for key, layout in of_runs.items():
        yield from _run_format(task, key, layout)


def _any_format(task: Task, key: str, layout: Format) -> Iterator[Problem]:
    if not re.fullmatch(r"[\t !#-/:-@\\^|~]", layout.delimiter):
        yield Problem(f"{key}.delimiter must be one punctuation mark, a space or a tab", r'Write a tab as "\t"')
    if len(set(layout.columns)) < len(layout.columns):
        yield Problem(f"{key}.columns holds a name twice")
    if layout.flag_order and sorted(layout.flag_order) != sorted(kind_of(task).flag_columns):
        yield Problem(f"{key}.flag_order must name every label of a multi-label task once")
    if layout.encoding and not is_encoding(layout.encoding):
        yield Problem(f"{key}.encoding cannot be {layout.encoding!r}", 'Write it like "windows-1252" or "gbk"')


def _run_format(task: Task, key: str, layout: Format) -> Iterator[Problem]:
    roles = set(column_roles(task, layout))
    if "id" not in roles and (layout.align == "id" or layout.type == "json-by-id"):
        yield Problem(f"{key}.columns has no id column", f'Add "id", name it in {key}.id, or set align = "position"')
    if not _has_answers(task, layout, roles):
        yield Problem(f"{key}.columns has no label column", f'Add "label", or name it in {key}.label')
    if layout.file and not PLAIN_NAME.fullmatch(layout.file):
        yield Problem(f"{key}.file must be a plain file name, without a folder")
    for label, spelling in layout.spellings.items():
        if task.aliases.get(spelling) != label:
            yield Problem(f"{key}.spellings.{label} must be one of that label's aliases", "Add it under [aliases]")


def _has_answers(task: Task, layout: Format, roles: set[str]) -> bool:
    if roles & {"label", "score"}:
        return True
    flags = kind_of(task).flag_columns
    return bool(flags) and set(flags) <= set(layout.columns)


def _rest(task: Task, names_split: bool) -> Iterator[Problem]:
    for key, name in [("name", task.name), *((f"splits.{name}", name) for name in task.splits)]:
        if not PLAIN_NAME.fullmatch(name):
            yield Problem(
                f"{key} must be usable as a file's name", r'Use up to 60 characters, and none of / \ : * ? " < > |'
            )
    if names_split and task.splits and task.split not in task.splits:
        yield Problem(f"split is {task.split!r}, which is not under [splits]", suggest(task.split, task.splits))
    for key, decimals in [("ranking", task.ranking.decimals), ("published", task.published.decimals)]:
        if decimals is not None and not 0 <= decimals <= 12:
            yield Problem(f"{key}.decimals must be from 0 to 12")
    if task.ranking.max_runs is not None and task.ranking.max_runs < 1:
        yield Problem("ranking.max_runs must be 1 or more")
    for name, spec in task.splits.items():
        try:
            re.compile(spec.id_pattern)
        except re.error as error:
            yield Problem(f"splits.{name}.id_pattern is not a regular expression: {error}")
    for path in task.data.files:
        if Path(path).is_absolute() or ".." in Path(path).parts:
            yield Problem(f"data.files holds {path!r}, which leaves the data folder")
    known = set(_keys(task)) if task.inferred else set()
    for key in task.inferred.keys() - known:
        yield Problem(f"inferred names {key!r}, which is not a key", suggest(key, sorted(known)))


def _keys(value: Any, prefix: str = "") -> Iterator[str]:
    table = {key: getattr(value, key) for key in keys_of(value)} if is_dataclass(value) else value
    for key, inner in table.items() if isinstance(table, dict) else ():
        yield prefix + key
        yield from _keys(inner, f"{prefix}{key}.")
