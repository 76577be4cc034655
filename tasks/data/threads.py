"""Splits that are shipped as a folder for each thread of tweets."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from sharedtask.core.errors import refuse
from sharedtask.reading.archives import Members
from sharedtask.reading.source import Blob, decode
from sharedtask.tasks.data.gold import read_split
from sharedtask.tasks.data.joining import join
from sharedtask.tasks.data.shipment import Shipment
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import SplitSpec, Task


class _Tweet(NamedTuple):
    """`context` is the text of its ancestors, and `thread` the id of the first of them."""

    id: str
    text: str
    context: str
    thread: str


def load_threads(task: Task, name: str, spec: SplitSpec, shipment: Shipment) -> Split | None:
    """A folder for each thread: a tree of tweets in `file`, and their labels by id in `gold` beside it."""
    trees = shipment.matching(spec.file)
    gold_files = shipment.matching(spec.gold) if spec.gold else {}
    if not trees:
        return None
    items = _items(name, trees)
    if not gold_files:
        return items
    return join(items, _gold(task, gold_files))


def _items(name: str, trees: Members) -> Split:
    distinct: set[_Tweet] = set()
    for read in trees.values():
        distinct.update(_tweets(read()))
    tweets = sorted(distinct, key=lambda tweet: (tweet.thread, tweet.id))
    return Split(
        name,
        [tweet.id for tweet in tweets],
        texts=[tweet.text for tweet in tweets],
        contexts=[tweet.context for tweet in tweets],
        groups=[tweet.thread for tweet in tweets],
    )


def _gold(task: Task, files: Members) -> Split:
    """The labels of every thread, as one split."""
    kind = kind_of(task)
    labels: dict[str, Any] = {}
    for read in files.values():
        gold = read_split(task, read())
        assert gold.labels is not None
        labels.update(zip(gold.ids, kind.values(gold.labels), strict=True))
    return read_split(task, {"id": list(labels), "label": list(labels.values())})


def _tweets(blob: Blob) -> list[_Tweet]:
    try:
        root = json.loads(decode(blob).text)
        return list(_walk(root, [], str(root["tweet_id"])))
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = "is not a tree of tweets with tweet_id and tweet"
        raise refuse(cause, "Download it again", blob.name, code="not-a-thread") from error


def _walk(node: dict[str, Any], ancestors: list[str], thread: str) -> Iterator[_Tweet]:
    """The node's tweet, and then all those below it."""
    text = node["tweet"]
    if not isinstance(text, str):
        raise TypeError("a tweet is not text")
    yield _Tweet(str(node["tweet_id"]), text, " ".join(ancestors), thread)
    for child in [*node.get("comments", ()), *node.get("replies", ())]:
        yield from _walk(child, [*ancestors, text], thread)
