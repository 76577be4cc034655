"""Guessing a task's definition from its labelled files."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sharedtask.tasks import limits
from sharedtask.tasks.errors import Problem, SharedTaskError, listing, refuse, suggest
from sharedtask.tasks.labels import flag, fold
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.columns import is_sentence
from sharedtask.tasks.reading.names import best_text, plain, role_of, same_name
from sharedtask.tasks.reading.reader import read_table
from sharedtask.tasks.reading.source import Blob
from sharedtask.tasks.task import PARTS, Format

GROUPS = ("thread", "group", "conversation", "dialogue", "author", "user")
AFFIRMATIVE = ("1", "true", "yes", "positive", "pos")
Columns = dict[str, list[str]]


@dataclass(frozen=True)
class Guess:
    """`layouts` describes the organiser's file for each split. `said` explains each guess."""

    kind: str
    labels: tuple[str, ...]
    positive: str
    layouts: dict[str, Format]
    said: tuple[str, ...]


def guess_task(gold: Blob, train: Blob | None, label: str, text: str, multilabel: bool | None) -> Guess:
    """`label`, `text` and `multilabel` are what the user said, if anything."""
    columns, headed = _columns(gold, label)
    learnt, train_headed = _columns(train, label) if train else ({}, True)
    layout = _layout(columns, _named(gold.name, columns, text))
    roles = {role: name for role in ("id", "text", "group", "part") if (name := getattr(layout, role))}
    others = {name: cells for name, cells in columns.items() if name not in roles.values()}
    targets = [_named(gold.name, columns, label)] if label else _targets(gold.name, others)
    said = [f"the {role} is in the column {name!r}" for role, name in roles.items()]
    said += ["no column holds ids, so the items are numbered by row"] * (not layout.id)
    if len(targets) > 1:
        kind, labels, positive = "multilabel", tuple(targets), ""
        said.append(f"a multi-label task, with a column of flags for each of {listing(labels, 20)}")
    else:
        layout = replace(layout, label=targets[0])
        cells = Counter(filter(None, columns[targets[0]] + learnt.get(targets[0], [])))
        kind, counts = _labels(gold.name, cells, multilabel)
        labels = tuple(sorted(counts, key=lambda name: (float(name) if _is_whole(name) else math.inf, name.casefold())))
        affirmative = [name for name in labels if fold(name) in AFFIRMATIVE]
        positive = (affirmative or [min(labels, key=counts.__getitem__)])[0] if kind == "binary" else ""
        said.append(f"a {kind} task: the column {targets[0]!r} holds the labels {listing(labels, 20)}")
        said += [f"the positive label is {positive}{'' if affirmative else ', the rarer one'}"] * bool(positive)
    if unused := [name for name in others if name not in targets]:
        said.append(f"participants do not get {listing(unused, 20)}. For a second input, name it as format.context")
    layouts = {"test": _fitted(layout, columns, headed)}
    return Guess(
        kind,
        labels,
        positive,
        layouts | ({"train": _fitted(layout, learnt, train_headed)} if train else {}),
        tuple(said),
    )


def _fitted(layout: Format, columns: Columns, headed: bool) -> Format:
    """The layout for one file: without the names that it lacks, and with its columns if it has no header."""
    absent: dict[str, Any] = {role: "" for role in ("id", "text", "label") if getattr(layout, role) not in columns}
    return replace(layout, **absent, columns=() if headed else tuple(columns), header=headed)


def _named(file: str, columns: Columns, typed: str) -> str:
    if typed and not any(same_name(name, typed) for name in columns):
        raise refuse(f"has no column {typed!r}", suggest(typed, columns), file)
    return next((name for name in columns if same_name(name, typed)), "")


def _is_whole(label: str) -> bool:
    return fold(label).removeprefix("-").isdecimal()


def _columns(blob: Blob, label: str) -> tuple[Columns, bool]:
    """The filled columns by name, and whether the file has a header."""
    table = read_table(blob, Clues(Format(), names=[plain(label) or "label"]))
    rows = [
        tuple(map(str.strip, row))
        for row in [table.header or (), *zip(*table.columns, strict=True)]
        if "".join(row).strip()
    ]
    headed = _is_header(
        rows, known=sum(bool(role_of(name, Format())) or same_name(name, label) for name in table.header or ())
    )
    names = rows.pop(0) if headed else [f"column{n}" for n in range(1, len(table.columns) + 1)]
    named = zip(names, map(list, zip(*rows, strict=True)), strict=True)
    return {name: cells for name, cells in named if name and (any(cells) or not headed)}, headed


def _is_header(rows: list[tuple[str, ...]], *, known: int) -> bool:
    """A header has known names, or else words that stand out in a column of recurring values. In no column does its
    name recur as a value, and unlike a record it has no sentence or id."""
    columns = list(zip(*rows, strict=True))
    recurring = [cells for cells in columns if len(set(cells)) * 2 <= len(cells)]
    if any(cells[0] and cells[0] in cells[1:] for cells in recurring) or len(rows) < 2:
        return False
    like_a_record = any(re.search(r"\d|\s.*\s", cells[0]) for cells in columns if cells not in recurring)
    return known > 1 or (bool(known or recurring) and not like_a_record)


def _layout(columns: Columns, text: str) -> Format:
    roles = {name: role_of(name, Format()) for name in columns if name != text}
    wordy = [
        name
        for name, role in roles.items()
        if not role and len(set(cells := columns[name])) * 2 > len(cells) and any(map(is_sentence, cells))
    ]
    unique = [name for name in roles if len(set(columns[name])) == len(columns[name]) and name not in wordy]
    groups = [name for name in roles if plain(name).removesuffix("_id") in GROUPS and name not in unique]
    ids = [name for name, role in roles.items() if role == "id" and name not in groups]
    texts = best_text(name for name, role in roles.items() if role == "text")
    choices = {
        "id": sorted(ids, key=lambda name: (plain(name) != "id", name not in unique))
        + [name for name in unique if roles[name] in ("", "index")],
        "text": [text] if text else texts + sorted(wordy, key=lambda name: -len("".join(columns[name]))),
        "group": groups,
        "part": [name for name in roles if set(map(fold, set(columns[name]))) >= set(PARTS) and roles[name] != "label"],
    }
    id_, text, group, part = (names[0] if names else "" for names in choices.values())
    return Format(align="id" if id_ else "position", id=id_, text=text, group=group, part=part)


def _targets(file: str, columns: Columns) -> Sequence[str]:
    """The column of labels, or the columns of flags."""
    named = [name for name in columns if role_of(name, Format()) in ("label", "gold")]
    flags = [name for name, cells in columns.items() if all(flag(cell) is not None for cell in set(cells))]
    if len(flags) > 1 and not named:
        return flags
    candidates = (
        [name for name in named if plain(name) == "label"]
        or named
        or [name for name, cells in columns.items() if 1 < len(set(cells)) <= max(2, len(cells) / 2)]
    )
    if len(candidates) != 1:
        cause = "several columns could hold the labels" if candidates else "no column looks like labels"
        raise SharedTaskError(Problem(cause, "Name it in a header, and give --label-column", file, (), candidates))
    return candidates


def _labels(file: str, cells: Counter[str], listed: bool | None) -> tuple[str, Counter[str]]:
    """The kind of task, and the labels in their commonest spelling with their counts."""
    pieces = {cell: [p for raw in re.split("[,;|]", cell.strip("[]")) if (p := raw.strip(" '\""))] for cell in cells}
    if listed is None:  # In a list, unlike in a name with a comma, some piece also stands alone.
        several = [each for each in pieces.values() if len(each) > 1]
        listed = all(cell.startswith("[") for cell in cells) or any(
            piece in cells for each in several for piece in each
        )
    spelling, counts = dict[str, str](), Counter[str]()
    for cell, number in cells.most_common():
        for label in pieces[cell] if listed else [cell]:
            counts[spelling.setdefault(fold(label), fold(label) if _is_whole(label) else label)] += number
    if not 1 + (not listed) <= len(counts) <= min(limits.LABELS, max(20, cells.total() // 2)):
        raise refuse(f"its label column has {len(counts):,} distinct values", "Check it, or give --label-column", file)
    return "multilabel" if listed else "binary" if len(counts) == 2 else "multiclass", counts
