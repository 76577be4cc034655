"""Writing task files: a commented first draft, and a plain copy of a task."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

import tomli_w

from sharedtask.tasks.guessing import Guess
from sharedtask.tasks.schema import as_table
from sharedtask.tasks.task import FORMAT_VERSION, Task

DRAFT = """\
# Drafted from the data by `sharedtask init`. Check each guess, then run `sharedtask check`.
{identity}\
# description = "What the task is. It opens the starting kit and the Codabench page."
# terms = "What participants agree to."

# "binary", "multiclass" or "multilabel". Every label counts in a macro average, even one absent from the test set.
{labels}
# Or accuracy, f1 (of the positive label), micro_f1, weighted_f1, mcc, roc_auc, ...
{metric}
# Where the task has a private part, boards hide it until this is true or --part private is given.
ended = false

# [aliases]  # Other spellings of a label.
# "other spelling" = "label"

[format]  # The official form of a run. Other separators, orders and file types are still read.
{run_format}
[ranking]
ties = "competition"  # 1, 2, 2, 4; or "dense" (1, 2, 2, 3); or "ordinal"
run = "best"          # or "last", "chosen", "all"
# max_runs = 5        # for each team

# Paths are relative to this file. Keep the test file private: `sharedtask export kit` makes what participants get.
{splits}
# [[phases]]
# name = "Evaluation"
# start = {year}-03-01
# end = {year}-03-31    # A date means the whole of that day.
# timezone = "AoE"    # or "UTC", "Asia/Kolkata", ...
# max_runs_per_day = 5
"""


def draft_task(name: str, guess: Guess, metric: str, files: Mapping[str, str]) -> str:
    """The text of a task file. `files` gives each split's path."""

    def toml(**table: Any) -> str:
        return tomli_w.dumps({key: value for key, value in table.items() if value})

    test = guess.layouts["test"]
    splits = {
        split: {"file": file, "format": as_table(replace(guess.layouts[split], group="", part=""))}
        for split, file in files.items()
    }
    splits["test"] |= {role: getattr(test, role) for role in ("group", "part") if getattr(test, role)}
    labels = guess.labels if guess.kind == "multilabel" else ("label",)
    scores = ["score"] if guess.kind == "binary" else [f"score_{label}" for label in guess.labels]
    return DRAFT.format(
        identity=toml(format_version=FORMAT_VERSION, name=name, title=name),
        labels=toml(kind=guess.kind, labels=guess.labels, positive=guess.positive),
        metric=toml(metric=metric),
        run_format=toml(align=test.align, columns=["id", *labels, *scores * (metric == "roc_auc")]),
        splits=toml(splits=splits),
        year=date.today().year + 1,
    )


def task_text(task: Task) -> str:
    return tomli_w.dumps({"format_version": FORMAT_VERSION} | as_table(task))
