"""Writing task files: a commented first draft, and a plain copy of a task."""

from datetime import date
from typing import Any

import tomli_w

from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.schema import as_table
from sharedtask.tasks.task import FORMAT_VERSION, Format, SplitSpec, Task

DRAFT = """\
# Drafted from the data by `sharedtask init`. Check each guess, then run `sharedtask check`.
{identity}\
# description = "What the task is. It opens the starting kit and the Codabench page."
# terms = "What participants agree to."

# {about_kind}
{labels}
# {about_metric}
{metric}
# Sites show only the official metric, on the public part, until this is true or --final is given.
ended = false

{aliases}\
[format]  # The official form of a run. Other separators, orders and file types are still read.
{run_format}
[ranking]
ties = "competition"  # 1, 2, 2, 4; or "dense" (1, 2, 2, 3); or "ordinal"
run = "best"          # or "last", "chosen", "all"
# max_runs = 5        # for each team

# Each file's form is written down, so that it is never guessed again. Paths are relative to this file.
# Keep the test file private: `sharedtask export kit` makes what participants get.
{splits}
# [[phases]]
# name = "Evaluation"
# start = {year}-03-01
# end = {year}-03-31    # A date means the whole of that day.
# timezone = "AoE"    # or "UTC", "Asia/Kolkata", ...
# max_runs_per_day = 5
# feedback = "none"   # Teams see only that a run is valid; or "score". With no private part, "none" is the default.
"""
ABOUT_KINDS_WITH_LABELS = (
    '"binary", "multiclass" or "multilabel". Every label counts in a macro average, unless scored_labels lists some.'
)
ABOUT_METRICS_OF_LABELS = "Or accuracy, f1 (of the positive label), micro_f1, weighted_f1, mcc, roc_auc, ..."
ALIASES = """\
# [aliases]  # Other spellings of a label.
# "other spelling" = "label"

"""


def draft_task(task: Task) -> str:
    """The text of a new task's file."""
    splits = {name: _split_table(spec) for name, spec in task.splits.items()}
    return DRAFT.format(
        identity=_toml(format_version=FORMAT_VERSION, name=task.name, title=task.name),
        labels=_toml(kind=task.kind, labels=task.labels, positive=task.positive, scored_labels=task.scored_labels),
        metric=_toml(metric=task.metric),
        run_format=tomli_w.dumps(_format_table(task.format)),
        splits=_toml(splits=splits),
        year=date.today().year + 1,
        **_comments(task),
    )


def _toml(**keys: Any) -> str:
    """The keys that have a value, as TOML."""
    return tomli_w.dumps({key: value for key, value in keys.items() if value})


def _comments(task: Task) -> dict[str, str]:
    """The comments that depend on what an answer is."""
    if task.labels:
        return {"about_kind": ABOUT_KINDS_WITH_LABELS, "about_metric": ABOUT_METRICS_OF_LABELS, "aliases": ALIASES}
    kind = kind_of(task)
    metrics = ", ".join(kind.metrics)
    return {"about_kind": f"An answer is {kind.answer}.", "about_metric": f"One of {metrics}.", "aliases": ""}


def _split_table(spec: SplitSpec) -> dict[str, Any]:
    """A split's keys, with the format of each of its files."""
    table = dict(as_table(spec))
    table["format"] = _format_table(spec.format)
    if spec.gold:
        table["gold_format"] = _format_table(spec.gold_format)
    return table


def _format_table(file_format: Format) -> dict[str, Any]:
    """A format's keys, with the ones that were found out written even where they have their default."""
    table: dict[str, Any] = {"align": file_format.align}
    if file_format.type == "delimited":
        table["header"] = file_format.header
        table["delimiter"] = file_format.delimiter
    table.update(as_table(file_format))
    return table


def task_text(task: Task) -> str:
    """A task's file with no comments, as kits and bundles carry it."""
    return tomli_w.dumps({"format_version": FORMAT_VERSION} | as_table(task))
