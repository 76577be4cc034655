"""Building a split from shipped files. Most splits are a table; the rest name one of LOADERS in their task file."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from sharedtask.core.errors import refuse, suggest
from sharedtask.reading.source import Blob
from sharedtask.tasks.data.gold import fitting, read_split
from sharedtask.tasks.data.joining import join
from sharedtask.tasks.data.shipment import Shipment
from sharedtask.tasks.data.threads import load_threads
from sharedtask.tasks.data.withdrawn import withdrawn_ids
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import SplitSpec, Task


def build_split(task: Task, name: str, shipment: Shipment, other: Split | None = None) -> Split | None:
    """The split, or None if its files are not in the shipment. `other` is that of the task that `only_where` names."""
    spec = task.splits[name]
    if spec.loader and spec.loader not in LOADERS:
        remedy = suggest(spec.loader, LOADERS)
        raise refuse(f"splits.{name}.loader cannot be {spec.loader!r}", remedy, code="unknown-loader")
    if spec.loader:
        split = LOADERS[spec.loader](task, name, spec, shipment)
    else:
        split = _table(task, name, spec, shipment, other)
    if split is None:
        return None
    if spec.items is not None and spec.items != len(split):
        cause = f"the {name} split of {task.name} has {len(split):,} items here, and should have {spec.items:,}"
        remedy = "The files are incomplete, or of another task or edition"
        raise refuse(cause, remedy, str(shipment.path), code="wrong-item-count")
    if len(split) == 0:
        return split
    if split.labels is not None:
        if not task.is_training(name):
            _require_column(name, "part", spec.part, split.parts)
        _require_column(name, "group", spec.group, split.groups)
    if task.is_training(name) and split.applies is not None:
        split = _cut_down(split)
    return replace(split, name=name)


def _cut_down(training: Split) -> Split:
    """Only the items that have a label. A run may still answer the others, as it may withdrawn ones."""
    labelled = training.only(training.applies)
    others = frozenset() if training.numbered else frozenset(training.ids).difference(labelled.ids)
    return replace(labelled, applies=None, withdrawn=others)


def _require_column(split_name: str, role: str, column: str, cells: list[str] | None) -> None:
    """Refuse a split for which the task file names a column that was not found."""
    if column and not cells:
        remedy = f"Correct splits.{split_name}.{role} in the task file"
        raise refuse(f"the {split_name} split has no column {column!r}", remedy, code="missing-column")


def _table(task: Task, name: str, spec: SplitSpec, shipment: Shipment, other: Split | None = None) -> Split | None:
    """`file` holds the items, and their labels too unless `gold` does or the split has none."""
    items_file = _shipped(shipment, spec.file)
    gold_file = _shipped(shipment, spec.gold)
    if not items_file and not gold_file:
        return None
    withdrawn = withdrawn_ids(task, name)
    read = partial(read_split, task, name=name, training=task.is_training(name), other=other, withdrawn=withdrawn)
    items = gold = None
    if items_file:
        items = read(items_file, labelled=spec.labelled and not spec.gold, layout=spec.layout())
    if gold_file:
        gold = read(gold_file, layout=spec.layout(gold=True))
    if gold and spec.more_gold:
        others = [read(_required(shipment, file), layout=spec.layout(gold=True)) for file in spec.more_gold]
        answers = [np.asarray(join(gold, other).labels) for other in others]
        gold = replace(gold, labels=kind_of(task).with_more_gold([np.asarray(gold.labels), *answers]))
    if items and gold:
        return fitting(task, join(_texts_of(task, gold, items, spec), gold))
    return items or gold


def _required(shipment: Shipment, pattern: str) -> Blob:
    blob = shipment.file(pattern)
    if blob is None:
        raise refuse(
            "one of the gold files is not there", "Correct its path in the task file", pattern, code="no-such-file"
        )
    return blob


def _texts_of(task: Task, gold: Split, items: Split, spec: SplitSpec) -> Split:
    """One file of texts may serve several tasks, and lack the column by which the gold picks this one's rows."""
    picks_its_own = spec.gold_format.where.keys() <= spec.format.where.keys()
    if kind_of(task).takes_extra_items(items):
        picks_its_own = False
    if picks_its_own or gold.numbered or items.numbered:
        return items
    wanted = set(gold.ids)
    return items.only(np.array([value in wanted for value in items.ids]))


def _shipped(shipment: Shipment, pattern: str) -> Blob | None:
    if not pattern:
        return None
    return shipment.file(pattern)


def _row_numbers(task: Task, name: str, spec: SplitSpec, shipment: Shipment) -> Split | None:
    """A table without ids, less the rows of the file `options.without`. Its ids are `<split>_<row index>`."""
    whole = _table(task, name, spec, shipment)
    without = spec.options.get("without", "")
    other = _table(task, name, SplitSpec(without, format=spec.format), shipment)
    if whole is None:
        return None
    if without and other is None:
        return None
    to_drop: Counter[tuple[str, str]] = Counter()  # Texts repeat, so the files are subtracted as multisets.
    if other:
        to_drop.update(_contents(task, other))
    kept = []
    for row, content in enumerate(_contents(task, whole)):
        if to_drop[content] > 0:
            to_drop[content] -= 1
        else:
            kept.append(row)
    return replace(whole.take(kept), ids=[f"{name}_{row}" for row in kept], numbered=False)


def _from_zero(task: Task, name: str, spec: SplitSpec, shipment: Shipment) -> Split | None:
    """A table without ids, whose rows are numbered from 0."""
    whole = _table(task, name, spec, shipment)
    if whole is None:
        return None
    return replace(whole, ids=list(map(str, range(len(whole)))), numbered=False)


def _contents(task: Task, split: Split) -> list[tuple[str, str]]:
    """Each row's text and label, by which rows without ids are compared."""
    if split.texts is None or split.labels is None:
        raise refuse(f"the {split.name} split needs texts and labels for its loader", code="loader-unfit")
    labels = map(str, kind_of(task).values(split.labels))
    return list(zip(split.texts, labels, strict=True))


def _hashed_rows(task: Task, name: str, spec: SplitSpec, shipment: Shipment) -> Split | None:
    """The slice `options.rows` ("START:END") of a table in the order of its ids' SHA-256, which nothing can change."""
    whole = _table(task, name, spec, shipment)
    if whole is None:
        return None
    start, _, end = spec.options.get("rows", "").partition(":")
    if not start.isdecimal() or not end.isdecimal():
        raise refuse(f'splits.{name}.options.rows must be like "0:345"', code="bad-loader-option")
    order = sorted(range(len(whole)), key=lambda row: hashlib.sha256(whole.ids[row].encode()).digest())
    return whole.take(order[int(start) : int(end)])


LOADERS: dict[str, Callable[[Task, str, SplitSpec, Shipment], Split | None]] = {
    "row_numbers": _row_numbers,
    "from_zero": _from_zero,
    "hashed_rows": _hashed_rows,
    "threads": load_threads,
}
