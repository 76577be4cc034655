"""Writing a split for participants. The part of an item is never written, since it tells them what is private."""

import json
from collections.abc import Sequence
from typing import Any

from sharedtask.core.errors import refuse
from sharedtask.submissions.official import delimited
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task


def items_bytes(task: Task, split: Split, suffix: str = ".csv") -> bytes:
    """CSV, TSV or JSON Lines, by the suffix. Labels are written if the split has them."""
    optional = {"text": split.texts, "context": split.contexts, task.group: split.groups}
    columns: dict[str, Sequence[Any]] = {"id": split.ids} | {
        name: values for name, values in optional.items() if values
    }
    kind = kind_of(task)
    if split.labels is not None and kind.flag_columns:
        columns |= dict(zip(kind.flag_columns, split.labels.T.astype(int).tolist(), strict=True))
    elif split.labels is not None:
        columns["label"] = kind.write(split.labels, Format())
    rows = list(zip(*columns.values(), strict=True))
    if suffix.casefold() == ".jsonl":
        lines = (json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)
        return "".join(lines).encode(errors="replace")
    if suffix.casefold() not in ("", ".csv", ".tsv", ".txt"):
        raise refuse(f"cannot write a {suffix} file", "Use .csv, .tsv or .jsonl", usage=True)
    return delimited([list(columns), *rows], "\t" if suffix.casefold() == ".tsv" else ",")
