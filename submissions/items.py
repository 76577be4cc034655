"""Writing a split for participants. The part of an item is never written, since it tells them what is private."""

from collections.abc import Sequence
from typing import Any

from sharedtask.core.errors import refuse
from sharedtask.submissions.official import delimited, json_lines, utf8
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

DELIMITER_OF_SUFFIX = {"": ",", ".csv": ",", ".txt": ",", ".tsv": "\t"}


def items_format(task: Task, split: Split, suffix: str) -> Format:
    """The type of file that a suffix stands for."""
    kind = kind_of(task)
    suffix = suffix.casefold()
    if suffix == ".jsonl":
        return Format(type="jsonl")
    if suffix in (".conll", ".txt") and suffix == kind.items_suffix(split):
        return Format(type=task.format.type, align="position")
    return Format()


def items_bytes(task: Task, split: Split, suffix: str = ".csv") -> bytes:
    """CSV, TSV, JSON Lines or the form that a kit has, by the suffix. Labels are written if the split has them."""
    form = items_format(task, split, suffix)
    if form.type == kind_of(task).own_type:
        return utf8(kind_of(task).own_text(form, split, split.labels))
    columns = kind_of(task).item_columns(_columns(task, split, form), split)
    header = list(columns)
    rows = list(zip(*columns.values(), strict=True))
    if form.is_json:
        return json_lines(header, rows)
    delimiter = DELIMITER_OF_SUFFIX.get(suffix.casefold())
    if delimiter is None:
        raise refuse(
            f"cannot write a {suffix} file", "Use .csv, .tsv or .jsonl", code="wrong-output-suffix", usage=True
        )
    return delimited([header, *rows], delimiter)


def _columns(task: Task, split: Split, form: Format) -> dict[str, Sequence[Any]]:
    kind = kind_of(task)
    texts = split.texts and kind.write_texts(split.texts, form)
    columns: dict[str, Sequence[Any]] = {"id": split.ids}
    optional = {kind.text_name: texts, "context": split.contexts, task.group: split.groups}
    if task.mean_over.casefold() not in ("", "id", "label", *(name.casefold() for name in optional)):
        optional[task.mean_over] = split.strata
    for name, values in optional.items():
        if values:
            columns[name] = values
    if split.labels is None:
        return columns
    if kind.flag_columns:
        flags = split.labels.T.astype(int).tolist()
        columns.update(zip(kind.flag_columns, flags, strict=True))
    else:
        columns["label"] = kind.write(split.labels, form)
    return columns
