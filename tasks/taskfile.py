"""Reading a task file, and the rules that hold between its keys."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import Any

from sharedtask.core.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.reading.source import is_encoding
from sharedtask.tasks.kinds.registry import KINDS, kind_named, kind_of
from sharedtask.tasks.layouts.roles import column_roles
from sharedtask.tasks.phases import named_phase, phase_problems
from sharedtask.tasks.run_names import pattern_problems
from sharedtask.tasks.schema import convert, keys_of, missing_key
from sharedtask.tasks.shorthand import written_out
from sharedtask.tasks.task import FORMAT_VERSION, PLAIN_NAME, Format, SplitSpec, Task

DELIMITER = re.compile(r"[\t !#-/:-@\\^|~]")
MOST_DECIMALS = 12
TABLE_TYPES = ("delimited", "jsonl", "json", "json-by-id")


def parse_task(text: str, file: str, path: Path | None = None) -> Task:
    """The task that the text declares. `file` is what messages call it, and `path` is None for a built-in task."""
    return task_of(read_toml(text, file), file, path)


def with_shared_keys(table: Mapping[str, Any], shared: Mapping[str, Any]) -> dict[str, Any]:
    """A task's keys, and its competition's wherever it has none. Tables such as `ranking` are joined key by key."""
    joined = {**shared, **table}
    for key, own in table.items():
        if isinstance(own, dict) and isinstance(shared.get(key), dict):
            joined[key] = with_shared_keys(own, shared[key])
    return joined


def task_of(table: dict[str, Any], file: str, path: Path | None) -> Task:
    """The same, for TOML that has been parsed."""
    table, hierarchy_file = written_out(table, file, path)
    problems = list(_kind_problems(table))
    task: Task = convert(table, Task, "", problems)
    if not problems:
        splits = {name: _with_run_columns(task, spec) for name, spec in task.splits.items()}
        task = replace(task, path=path, hierarchy_file=hierarchy_file)
        task = replace(task, format=_with_columns(task, task.format), splits=splits)
        problems += _broken_rules(task, names_split="split" in table)
    if problems:
        raise SharedTaskError(*(replace(problem, file=file) for problem in problems))
    return task


def read_toml(text: str, file: str) -> dict[str, Any]:
    """The keys of a task or competition file."""
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise refuse(f"not valid TOML: {error}", file=file, code="invalid-toml") from error
    version = table.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        cause = f"written in task format {version}, which is newer than this release"
        raise refuse(cause, "Upgrade sharedtask", file, code="newer-format")
    return table


def _with_run_columns(task: Task, spec: SplitSpec) -> SplitSpec:
    if spec.run_format is None:
        return spec
    return replace(spec, run_format=_with_columns(task, spec.run_format))


def _with_columns(task: Task, file_format: Format) -> Format:
    kind = kind_of(task)
    file_format = kind.official_format(file_format)
    return replace(file_format, columns=kind.official_columns(file_format))


def _kind_problems(table: dict[str, Any]) -> Iterator[Problem]:
    """The kind decides what the other keys may be, so it is checked with their types."""
    name = table.get("kind")
    if not isinstance(name, str):
        return
    if name not in KINDS:
        yield Problem(f"kind cannot be {name!r}", suggest(name, KINDS), code="unknown-kind")
    elif kind_named(name).has_labels and "labels" not in table:
        yield missing_key("labels")


def _broken_rules(task: Task, *, names_split: bool) -> Iterator[Problem]:
    """What is wrong with a task whose keys all have the right types. `names_split`: its file has the key `split`."""
    yield from kind_of(task).foreign_keys()
    yield from kind_of(task).problems()
    yield from _format_problems(task)
    yield from _name_problems(task)
    if names_split:
        yield from _official_split_problems(task)
    yield from _scoring_rule_problems(task)
    yield from _id_pattern_problems(task)
    yield from _data_file_problems(task)
    yield from _inferred_problems(task)
    yield from shared_key_problems(task)


def shared_key_problems(task: Task) -> Iterator[Problem]:
    """What is wrong with the keys that a competition may give its tasks."""
    yield from _number_problems(task)
    yield from pattern_problems(task.ranking.run_names)
    problems = list(phase_problems(task))
    yield from problems
    if not problems:
        yield from _team_problems(task)


def _team_problems(task: Task) -> Iterator[Problem]:
    for team, rules in task.teams.items():
        if rules.extra_runs < 0:
            yield Problem(f"teams.{team}.extra_runs must be 0 or more", code="bad-max-runs")
        if rules.disqualified == "":
            yield Problem(f"teams.{team}.disqualified must be true, or a reason", code="wrong-type")
        if rules.phase and not named_phase(task, rules.phase):
            remedy = suggest(rules.phase, [phase.name for phase in task.phases])
            yield Problem(f"teams.{team}.phase is not one of the phases", remedy, code="unknown-phase")


def _scoring_rule_problems(task: Task) -> Iterator[Problem]:
    has_a_loader = any(spec.loader for spec in task.splits.values())
    if task.only_where and has_a_loader:
        yield Problem("only_where is for splits that are plain tables, with no loader", code="bad-only-where")


def _format_problems(task: Task) -> Iterator[Problem]:
    of_runs = {"format": task.format}
    of_files: dict[str, Format] = {}
    for name, spec in task.splits.items():
        of_files[f"splits.{name}.format"] = spec.format
        of_files[f"splits.{name}.gold_format"] = spec.gold_format
        if spec.run_format:
            of_runs[f"splits.{name}.run_format"] = spec.run_format
    for key, file_format in (of_runs | of_files).items():
        yield from _any_format_problems(task, key, file_format)
    for key, file_format in of_runs.items():
        yield from _run_format_problems(task, key, file_format)


def _any_format_problems(task: Task, key: str, file_format: Format) -> Iterator[Problem]:
    if file_format.type not in (*TABLE_TYPES, kind_of(task).own_type):
        yield Problem(f"{key}.type cannot be {file_format.type!r} in a {task.kind} task", code="key-of-another-kind")
    if not DELIMITER.fullmatch(file_format.delimiter):
        cause = f"{key}.delimiter must be one punctuation mark, a space or a tab"
        yield Problem(cause, r'Write a tab as "\t"', code="bad-delimiter")
    if len(set(file_format.columns)) < len(file_format.columns):
        yield Problem(f"{key}.columns holds a name twice", code="repeated-column")
    if file_format.flag_order and sorted(file_format.flag_order) != sorted(kind_of(task).flag_columns):
        yield Problem(f"{key}.flag_order must name every label of a multi-label task once", code="bad-flag-order")
    if file_format.encoding and not is_encoding(file_format.encoding):
        cause = f"{key}.encoding cannot be {file_format.encoding!r}"
        yield Problem(cause, 'Write it like "windows-1252" or "gbk"', code="unknown-encoding")


def _run_format_problems(task: Task, key: str, file_format: Format) -> Iterator[Problem]:
    roles = set(column_roles(task, file_format))
    needs_ids = file_format.align == "id" or file_format.type == "json-by-id"
    if needs_ids and "id" not in roles:
        remedy = f'Add "id", name it in {key}.id, or set align = "position"'
        yield Problem(f"{key}.columns has no id column", remedy, code="no-id-column")
    if not _has_answers(task, file_format, roles):
        remedy = f'Add "label", or name it in {key}.label'
        yield Problem(f"{key}.columns has no label column", remedy, code="no-label-column")
    if file_format.file and not PLAIN_NAME.fullmatch(file_format.file):
        yield Problem(f"{key}.file must be a plain file name, without a folder", code="bad-file-name")
    for label, spelling in file_format.spellings.items():
        if task.aliases.get(spelling) != label:
            cause = f"{key}.spellings.{label} must be one of that label's aliases"
            yield Problem(cause, "Add it under [aliases]", code="spelling-not-an-alias")


def _has_answers(task: Task, file_format: Format, roles: set[str]) -> bool:
    if roles & {"label", "score"}:
        return True
    return kind_of(task).is_spread_over(file_format.columns)


def _name_problems(task: Task) -> Iterator[Problem]:
    names = {"name": task.name}
    names |= {f"splits.{name}": name for name in task.splits}
    for key, name in names.items():
        if not PLAIN_NAME.fullmatch(name):
            remedy = r'Use up to 60 characters, and none of / \ : * ? " < > |'
            yield Problem(f"{key} must be usable as a file's name", remedy, code="bad-file-name")


def _official_split_problems(task: Task) -> Iterator[Problem]:
    if task.splits and task.split not in task.splits:
        cause = f"split is {task.split!r}, which is not under [splits]"
        yield Problem(cause, suggest(task.split, task.splits), code="unknown-split")


def _number_problems(task: Task) -> Iterator[Problem]:
    for key, decimals in [("ranking", task.ranking.decimals), ("published", task.published.decimals)]:
        if decimals is not None and not 0 <= decimals <= MOST_DECIMALS:
            yield Problem(f"{key}.decimals must be from 0 to {MOST_DECIMALS}", code="bad-decimals")
    if task.ranking.max_runs is not None and task.ranking.max_runs < 1:
        yield Problem("ranking.max_runs must be 1 or more", code="bad-max-runs")


def _id_pattern_problems(task: Task) -> Iterator[Problem]:
    for name, spec in task.splits.items():
        try:
            re.compile(spec.id_pattern)
        except re.error as error:
            yield Problem(f"splits.{name}.id_pattern is not a regular expression: {error}", code="bad-id-pattern")


def _data_file_problems(task: Task) -> Iterator[Problem]:
    for path in task.data.files:
        if Path(path).is_absolute() or ".." in Path(path).parts:
            yield Problem(f"data.files holds {path!r}, which leaves the data folder", code="path-leaves-folder")


def _inferred_problems(task: Task) -> Iterator[Problem]:
    if not task.inferred:
        return
    known = set(_dotted_keys(task))
    for key in task.inferred.keys() - known:
        yield Problem(f"inferred names {key!r}, which is not a key", suggest(key, sorted(known)), code="unknown-key")


def _dotted_keys(value: Any, prefix: str = "") -> Iterator[str]:
    """Every key in a table and in the tables inside it, such as splits.test.file."""
    if is_dataclass(value):
        value = {key: getattr(value, key) for key in keys_of(value)}
    if not isinstance(value, dict):
        return
    for key, inner in value.items():
        yield prefix + key
        yield from _dotted_keys(inner, f"{prefix}{key}.")
