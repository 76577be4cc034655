"""Putting together the texts and the labels of a split that is shipped as two files."""

from dataclasses import replace

from sharedtask.core.errors import refuse
from sharedtask.tasks.data.gold import repeated_ids
from sharedtask.tasks.data.texts import displaced_rows
from sharedtask.tasks.split import Split


def join(items: Split, gold: Split) -> Split:
    """`items` with the labels and whatever else `gold` adds: by id, or by row where one of them has no ids."""
    if items.numbered or gold.numbered:
        _check_same_rows(items, gold)
    elif list(items.ids) != list(gold.ids):
        gold = _in_order_of(items, gold)
    text_doubt = items.text_doubt
    if text_doubt is None and not items.texts:
        text_doubt = gold.text_doubt
    parts = items.parts or gold.parts
    part_doubt = None
    if not parts:
        part_doubt = items.part_doubt or gold.part_doubt
    with_ids = gold if items.numbered else items
    return replace(
        with_ids,
        labels=gold.labels,
        texts=items.texts or gold.texts,
        contexts=items.contexts or gold.contexts,
        groups=items.groups or gold.groups,
        parts=parts,
        strata=items.strata or gold.strata,
        candidates=items.candidates or gold.candidates,
        applies=gold.applies,
        columns=items.columns | gold.columns,
        unused=items.unused | gold.unused,
        unordered_flags=gold.unordered_flags,
        doubts=items.doubts + gold.doubts,
        text_doubt=text_doubt,
        part_doubt=part_doubt,
    )


def _check_same_rows(items: Split, gold: Split) -> None:
    if len(items) != len(gold):
        cause = f"{_both(items)} are paired by row, and have {len(items):,} and {len(gold):,} rows"
        raise refuse(cause, code="wrong-row-count")
    if not items.texts or not gold.texts:
        return
    if len(displaced_rows(items.texts, gold.texts)) > 1:
        raise refuse(f"{_both(items)} are not the same rows in the same order", code="rows-out-of-order")


def _in_order_of(items: Split, gold: Split) -> Split:
    """`gold`, with its rows where `items` has their ids."""
    rows = items.index.rows_in(gold.index)
    if rows is None:
        with_text = set(items.ids)
        with_label = set(gold.ids)
        apart = f"{len(with_text - with_label):,} have only a text, and {len(with_label - with_text):,} only a label"
        cause = f"{_both(items)} do not have the same ids: {apart}"
        raise refuse(cause, "Give both files one row for each item", code="different-ids")
    if repeated_ids(items):
        raise refuse(f"{_both(items)} repeat an id, and are not in the same order", code="repeated-ids")
    return gold.take(rows)


def _both(items: Split) -> str:
    return f"the texts and the labels of the {items.name} split"
