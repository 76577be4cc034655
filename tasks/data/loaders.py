"""Building a split from shipped files. Most splits are a table; the rest name one of LOADERS in their task file."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from sharedtask.core.errors import refuse, suggest
from sharedtask.reading.source import Blob, decode
from sharedtask.tasks.data.gold import join, read_split
from sharedtask.tasks.data.shipment import Shipment
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import SplitSpec, Task


def build_split(task: Task, name: str, shipment: Shipment) -> Split | None:
    """The split, or None if its files are not in the shipment."""
    spec = task.splits[name]
    if spec.loader not in LOADERS:
        raise refuse(f"splits.{name}.loader cannot be {spec.loader!r}", suggest(spec.loader, filter(None, LOADERS)))
    split = LOADERS[spec.loader](task, name, spec, shipment)
    if split is not None and spec.items not in (None, len(split)):
        cause = f"the {name} split of {task.name} has {len(split):,} items here, and should have {spec.items:,}"
        raise refuse(cause, "The files are incomplete, or of another task or edition", str(shipment.path))
    for role, column, found in [
        ("part", "" if task.is_training(name) else spec.part, split and split.parts),
        ("group", spec.group, split and split.groups),
    ]:
        if split and split.labels is not None and column and not found:
            raise refuse(f"the {name} split has no column {column!r}", f"Correct splits.{name}.{role} in the task file")
    return split and replace(split, name=name)


def _table(task: Task, name: str, spec: SplitSpec, shipment: Shipment) -> Split | None:
    """`file` holds the items, and their labels too unless `gold` does or the split has none."""
    items_file, gold_file = (shipment.file(pattern) if pattern else None for pattern in (spec.file, spec.gold))
    read = partial(read_split, task, name=name, training=task.is_training(name))
    items = gold = None
    if items_file:
        items = read(items_file, labelled=spec.labelled and not spec.gold, layout=spec.layout())
    if gold_file:
        gold = read(gold_file, layout=spec.layout(gold=True))
    return join(items, gold) if items and gold else items or gold


def _row_numbers(task: Task, name: str, spec: SplitSpec, shipment: Shipment) -> Split | None:
    """A table without ids, less the rows of the file `options.without`. Its ids are `<split>_<row index>`."""
    whole = _table(task, name, spec, shipment)
    without = spec.options.get("without", "")
    other = _table(task, name, SplitSpec(without, format=spec.format), shipment)
    if whole is None or (without and other is None):
        return None
    spent, kept = Counter(_contents(task, other) if other else ()), []
    for row, content in enumerate(_contents(task, whole)):
        spent[content] -= 1  # Texts repeat, so the files are subtracted as multisets.
        if spent[content] < 0:
            kept.append(row)
    return replace(whole.take(kept), ids=[f"{name}_{row}" for row in kept], numbered=False)


def _contents(task: Task, split: Split) -> list[tuple[str, str]]:
    if split.texts is None or split.labels is None:
        raise refuse(f"the {split.name} split needs texts and labels for its loader")
    return list(zip(split.texts, map(str, kind_of(task).values(split.labels)), strict=True))


def _hashed_rows(task: Task, name: str, spec: SplitSpec, shipment: Shipment) -> Split | None:
    """The slice `options.rows` ("START:END") of a table in the order of its ids' SHA-256, which nothing can change."""
    if (whole := _table(task, name, spec, shipment)) is None:
        return None
    start, colon, end = spec.options.get("rows", "").partition(":")
    if not (colon and start.isdecimal() and end.isdecimal()):
        raise refuse(f'splits.{name}.options.rows must be like "0:345"')
    order = sorted(range(len(whole)), key=lambda row: hashlib.sha256(whole.ids[row].encode()).digest())
    return whole.take(order[int(start) : int(end)])


def _threads(task: Task, name: str, spec: SplitSpec, shipment: Shipment) -> Split | None:
    """A folder for each thread: a tree of tweets in `file`, and their labels by id in `gold` beside it."""
    trees, golds = shipment.matching(spec.file), shipment.matching(spec.gold) if spec.gold else {}
    if not trees:
        return None
    tweets = sorted({tweet for read in trees.values() for tweet in _tweets(read())}, key=lambda t: (t[3], t[0]))
    ids, texts, contexts, groups = (list(column) for column in zip(*tweets, strict=True))
    items = Split(name, ids, texts=texts, contexts=contexts, groups=groups)
    if not golds:
        return items
    labels: dict[str, Any] = {}
    for read in golds.values():
        gold = read_split(task, read())
        assert gold.labels is not None
        labels.update(zip(gold.ids, kind_of(task).values(gold.labels), strict=True))
    return join(items, read_split(task, {"id": list(labels), "label": list(labels.values())}))


def _tweets(blob: Blob) -> list[tuple[str, str, str, str]]:
    """Each tweet's id, text, ancestors' text and thread."""

    def walk(node: dict[str, Any], ancestors: list[str], thread: str) -> Iterator[tuple[str, str, str, str]]:
        yield str(node["tweet_id"]), node["tweet"] + "", " ".join(ancestors), thread
        for child in [*node.get("comments", ()), *node.get("replies", ())]:
            yield from walk(child, [*ancestors, node["tweet"]], thread)

    try:
        root = json.loads(decode(blob).text)
        return list(walk(root, [], str(root["tweet_id"])))
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise refuse("is not a tree of tweets with tweet_id and tweet", "Download it again", blob.name) from error


LOADERS: dict[str, Callable[[Task, str, SplitSpec, Shipment], Split | None]] = {
    "": _table,
    "row_numbers": _row_numbers,
    "hashed_rows": _hashed_rows,
    "threads": _threads,
}
