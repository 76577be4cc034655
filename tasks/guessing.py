"""Guessing a task's definition from its labelled files."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sharedtask.tasks import limits
from sharedtask.tasks.errors import Problem, SharedTaskError, listing, refuse, suggest
from sharedtask.tasks.labels import flag, fold
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.names import plain, role_of
from sharedtask.tasks.reading.reader import read_table
from sharedtask.tasks.reading.source import Blob
from sharedtask.tasks.task import PARTS, Format

GROUPS = ("thread", "group", "conversation", "dialogue", "author", "user")
AFFIRMATIVE = ("1", "true", "yes", "positive", "pos")
Columns = dict[str, list[str]]


@dataclass(frozen=True)
class Guess:
    """`layout` describes the organiser's files. `said` explains each guess."""

    kind: str
    labels: tuple[str, ...]
    positive: str
    layout: Format
    said: tuple[str, ...]


def guess_task(gold: Blob, train: Blob | None, label_column: str = "") -> Guess:
    columns, headed = _columns(gold, label_column)
    layout = _layout(columns)
    taken = {layout.id, layout.text, layout.group, layout.part}
    targets = _targets(gold.name, {name: cells for name, cells in columns.items() if name not in taken}, label_column)
    said = [
        f"the {role} is in the column {name!r}"
        for role in ("id", "text", "group", "part")
        if (name := getattr(layout, role))
    ]
    if not layout.id:
        said.append("no column holds ids, so the items are numbered by row")
    if len(targets) > 1:
        kind, labels, positive = "multilabel", tuple(targets), ""
        said.append(f"a multi-label task, with a column of flags for each of {listing(labels, 20)}")
    else:
        layout = replace(layout, label=targets[0])
        cells = columns[targets[0]] + (_columns(train, label_column)[0].get(targets[0], []) if train else [])
        kind, counts = _labels(gold.name, Counter(filter(None, cells)))
        labels = tuple(sorted(counts, key=lambda label: (len(label) if label.isdigit() else 99, label.casefold())))
        affirmative = [label for label in labels if fold(label) in AFFIRMATIVE]
        positive = (affirmative or [min(labels, key=counts.__getitem__)])[0] if kind == "binary" else ""
        said.append(f"a {kind} task: the column {targets[0]!r} holds the labels {listing(labels, 20)}")
        said += [f"the positive label is {positive}{'' if affirmative else ', the rarer one'}"] * bool(positive)
    return Guess(
        kind, labels, positive, layout if headed else replace(layout, columns=tuple(columns), header=False), tuple(said)
    )


def _columns(blob: Blob, label_column: str) -> tuple[Columns, bool]:
    """The filled columns by name, and whether the file has a header. With unfamiliar names, a first row is one
    if it is the only row with its value in a column where values otherwise recur."""
    table = read_table(blob, Clues(Format(), names=[plain(label_column) or "label"]))
    rows = [row for row in zip(*(map(str.strip, column) for column in table.columns), strict=True) if any(row)]
    header = table.header
    if header is None and any(
        len(set(cells)) * 2 <= len(cells) and cells.count(cells[0]) == 1 for cells in zip(*rows, strict=True)
    ):
        header, rows = list(rows[0]), rows[1:]
    names = [name.strip() for name in header] if header else [f"column{n}" for n in range(1, len(table.columns) + 1)]
    named = zip(names, map(list, zip(*rows, strict=True)), strict=True)
    return {name: cells for name, cells in named if name and (any(cells) or not header)}, header is not None


def _layout(columns: Columns) -> Format:
    roles = {name: role_of(name, Format()) for name in columns}
    unique = [name for name, cells in columns.items() if len(set(cells)) == len(cells) and " " not in "".join(cells)]
    groups = [name for name in columns if plain(name).removesuffix("_id") in GROUPS and name not in unique]
    wordy = [
        name
        for name, cells in columns.items()
        if not roles[name] and len(set(cells)) * 2 > len(cells) and " " in "".join(cells)
    ]
    choices = {
        "id": [name for name in columns if plain(name) == "id"]
        + [name for name in unique if roles[name] == "id"]
        + [name for name in columns if roles[name] == "id" and name not in groups]
        + [name for name in unique if not roles[name]],
        "text": [name for name in columns if roles[name] == "text"]
        + sorted(wordy, key=lambda name: -len("".join(columns[name]))),
        "group": groups,
        "part": [
            name
            for name, cells in columns.items()
            if set(map(fold, set(cells))) == set(PARTS) and roles[name] != "label"
        ],
    }
    id_, text, group, part = (names[0] if names else "" for names in choices.values())
    return Format(align="id" if id_ else "position", id=id_, text=text, group=group, part=part)


def _targets(file: str, columns: Columns, chosen: str) -> Sequence[str]:
    """The column of labels, or the columns of flags."""
    if chosen:
        if not (found := [name for name in columns if name.casefold() == chosen.casefold()]):
            raise refuse(f"has no column {chosen!r}", suggest(chosen, columns), file)
        return found[:1]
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


def _labels(file: str, cells: Counter[str]) -> tuple[str, Counter[str]]:
    """The kind of task, and the labels in their commonest spelling with their counts."""
    pieces = {cell: [p for raw in re.split("[,;|]", cell.strip("[]")) if (p := raw.strip(" '\""))] for cell in cells}
    shared = Counter(piece for each in pieces.values() for piece in each)
    listed = all(cell.startswith("[") for cell in cells) or (
        any(len(each) > 1 for each in pieces.values())
        and all(max(map(shared.__getitem__, each)) > 1 for each in pieces.values() if len(each) > 1)
    )
    spelling, counts = dict[str, str](), Counter[str]()
    for cell, number in cells.most_common():
        for label in pieces[cell] if listed else [cell]:
            counts[spelling.setdefault(fold(label), fold(label) if fold(label).isdigit() else label)] += number
    if not 1 + (not listed) <= len(counts) <= min(limits.LABELS, max(20, cells.total() // 2)):
        raise refuse(f"its label column has {len(counts):,} distinct values", "Check it, or give --label-column", file)
    return "multilabel" if listed else "binary" if len(counts) == 2 else "multiclass", counts
