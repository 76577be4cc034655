"""Writing task files: a commented first draft, and a plain copy of a task."""

from datetime import date
from typing import Any

import tomli_w

from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.schema import as_table
from sharedtask.tasks.task import FORMAT_VERSION, Format, Task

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
ABOUT_LABELS = {
    "about_kind": '"binary", "multiclass" or "multilabel". '
    "Every label counts in a macro average, unless scored_labels lists some.",
    "about_metric": "Or accuracy, f1 (of the positive label), micro_f1, weighted_f1, mcc, roc_auc, ...",
    "aliases": '# [aliases]  # Other spellings of a label.\n# "other spelling" = "label"\n\n',
}


def draft_task(task: Task) -> str:
    """The text of a new task's file."""

    def toml(**table: Any) -> str:
        return tomli_w.dumps({key: value for key, value in table.items() if value})

    splits = {}
    for name, spec in task.splits.items():
        formats = {"format": spec.format, "gold_format": spec.gold_format} if spec.gold else {"format": spec.format}
        splits[name] = as_table(spec) | {key: _spelled_out(layout) for key, layout in formats.items()}
    return DRAFT.format(
        identity=toml(format_version=FORMAT_VERSION, name=task.name, title=task.name),
        labels=toml(kind=task.kind, labels=task.labels, positive=task.positive, scored_labels=task.scored_labels),
        metric=toml(metric=task.metric),
        run_format=tomli_w.dumps(_spelled_out(task.format)),
        splits=toml(splits=splits),
        year=date.today().year + 1,
        **_comments(task),
    )


def _comments(task: Task) -> dict[str, str]:
    """The comments that depend on what an answer is."""
    if task.labels:
        return ABOUT_LABELS
    kind = kind_of(task)
    return {
        "about_kind": f"An answer is {kind.answer}.",
        "about_metric": f"One of {', '.join(kind.metrics)}.",
        "aliases": "",
    }


def _spelled_out(layout: Format) -> dict[str, Any]:
    """A format's keys, with the ones that were found out written even where they have their default."""
    found: dict[str, Any] = {"align": layout.align}
    if layout.type == "delimited":
        found |= {"header": layout.header, "delimiter": layout.delimiter}
    return found | dict(as_table(layout))


def task_text(task: Task) -> str:
    return tomli_w.dumps({"format_version": FORMAT_VERSION} | as_table(task))
