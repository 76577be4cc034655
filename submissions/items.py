"""Writing a split for participants. The part of an item is never written, since it tells them what is private."""

from collections.abc import Sequence
from typing import Any

from sharedtask.core.errors import refuse
from sharedtask.submissions.official import delimited, json_lines
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

DELIMITER_OF_SUFFIX = {"": ",", ".csv": ",", ".txt": ",", ".tsv": "\t"}


def items_bytes(task: Task, split: Split, suffix: str = ".csv") -> bytes:
    """CSV, TSV or JSON Lines, by the suffix. Labels are written if the split has them."""
    columns = _columns(task, split)
    header = list(columns)
    rows = list(zip(*columns.values(), strict=True))
    if suffix.casefold() == ".jsonl":
        return json_lines(header, rows)
    delimiter = DELIMITER_OF_SUFFIX.get(suffix.casefold())
    if delimiter is None:
        raise refuse(
            f"cannot write a {suffix} file", "Use .csv, .tsv or .jsonl", code="wrong-output-suffix", usage=True
        )
    return delimited([header, *rows], delimiter)


def _columns(task: Task, split: Split) -> dict[str, Sequence[Any]]:
    columns: dict[str, Sequence[Any]] = {"id": split.ids}
    optional = {"text": split.texts, "context": split.contexts, task.group: split.groups}
    if task.mean_over.casefold() not in ("", "id", "label", *(name.casefold() for name in optional)):
        optional[task.mean_over] = split.strata
    for name, values in optional.items():
        if values:
            columns[name] = values
    if split.labels is None:
        return columns
    kind = kind_of(task)
    if kind.flag_columns:
        flags = split.labels.T.astype(int).tolist()
        columns.update(zip(kind.flag_columns, flags, strict=True))
    else:
        columns["label"] = kind.write(split.labels, Format())
    return columns
