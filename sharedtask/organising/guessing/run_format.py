"""The official form of a run, which follows that of the gold file."""

from dataclasses import replace
from typing import Any

from sharedtask.organising.guessing.columns import Column
from sharedtask.organising.guessing.files import SplitFile
from sharedtask.organising.guessing.labels import LabelSet
from sharedtask.tasks.kinds.registry import kind_named, kind_of
from sharedtask.tasks.task import Format, Task


def official_format(gold: SplitFile, labels: LabelSet, metric: str) -> Format:
    """The gold's own form, with only what a run needs: ids, or else texts to check its order by, and labels."""
    gold_format = gold.format(labels.names)
    roles = _roles_in_a_run(gold)
    names = {column: gold.name_of(column, labels.names) for column in gold.targets}
    for role, column in roles.items():
        names[column] = column.name or role
    columns = [names[column] for column in gold.data.columns if column in names]
    columns += _score_columns(labels, metric)

    role_keys: dict[str, Any] = {}
    for role, column in roles.items():
        if names[column] != role or role == "context":  # There is no context unless it is declared.
            role_keys[role] = names[column]
    run_format = Format(
        type=gold_format.type,
        align=gold_format.align,
        columns=tuple(columns),
        ignore=gold.aside,
        header=gold_format.header,
        quoting=gold_format.quoting,
        **role_keys,
    )
    if gold_format.type == "json-by-id" and "id" not in roles:
        run_format = replace(run_format, type="json")
    run_format = kind_named(labels.kind).written_like(gold.targets[0].sample, run_format)
    if labels.vectors:
        run_format = replace(run_format, flag_order=labels.names)
    if _depends_on_delimiter(columns, labels):
        run_format = replace(run_format, delimiter=gold_format.delimiter)
    return run_format


def _roles_in_a_run(gold: SplitFile) -> dict[str, Column]:
    roles = gold.columns_for("id") or gold.columns_for("text", "context")
    if len(gold.targets) == 1:
        roles["label"] = gold.targets[0]
    return roles


def _score_columns(labels: LabelSet, metric: str) -> list[str]:
    """The columns that a run needs beside its labels, for a metric of scores. An unknown metric is refused later."""
    kind = kind_of(Task("", labels.kind, labels.names, metric))
    if metric in kind.metrics and kind.needs_scores:
        return list(kind.score_names(Format()))
    return []


def _depends_on_delimiter(columns: list[str], labels: LabelSet) -> bool:
    """A single column reads the same with any delimiter, unless its cells may have commas."""
    if len(columns) != 1 or labels.several:
        return True
    return any("," in name for name in labels.names)
