"""A whole task from the organiser's files."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from sharedtask.core.errors import refuse
from sharedtask.organising.guessing.columns import encoding_question
from sharedtask.organising.guessing.files import Described
from sharedtask.organising.guessing.findings import findings, left_out
from sharedtask.organising.guessing.labels import LabelSet, label_set, names_of_places
from sharedtask.organising.guessing.positive import positive_label
from sharedtask.organising.guessing.questions import Choices, stop
from sharedtask.organising.guessing.splits import Files, Found, find_splits
from sharedtask.reading.cells import fold
from sharedtask.reading.source import Blob
from sharedtask.tasks.data.texts import depends_on_code_page
from sharedtask.tasks.kinds.registry import kind_named, kind_of
from sharedtask.tasks.task import Format, SplitSpec, Task


@dataclass(frozen=True)
class Guess:
    """`data` holds the files at the paths that the task names, `rows` each split's size, and `said` each finding."""

    task: Task
    data: dict[str, Blob]
    rows: dict[str, int]
    said: tuple[str, ...]
    warnings: tuple[str, ...]


def guess_task(name: str, files: Mapping[str, Files], choices: Choices, metric: str) -> Guess:
    found = find_splits(files, choices)
    gold = found["test"].labels
    labels = _labels(found, choices)
    if choices.kind:
        labels = replace(labels, named_kind=choices.kind)
    metric = metric or next(iter(kind_named(labels.kind).metrics))
    _require_an_encoding(found)
    paths = _paths(found)
    needs_positive = kind_named(labels.kind).needs_positive(metric)
    task = Task(
        name,
        kind=labels.kind,
        labels=labels.names,
        metric=metric,
        positive=positive_label(gold.sheet.file, labels, choices, needed=needs_positive),
        format=_official_form(gold, labels, metric),
        splits={split: _spec(split, each, labels, paths) for split, each in found.items()},
    )
    data = {paths[blob.name]: blob for each in found.values() for blob in each.files.blobs}
    rows = {split: len(each.labels.targets[0].cells) for split, each in found.items()}
    return Guess(task, data, rows, tuple(findings(found, labels, task)), tuple(left_out(found)))


def _labels(found: Mapping[str, Found], choices: Choices) -> LabelSet:
    gold = found["test"].labels
    file = gold.sheet.file
    if len(gold.targets) > 1:
        if choices.multilabel is False:
            raise refuse("has a column of flags for each label", "For one of them, give --label-column", file)
        if gold.sheet.has_header:
            return LabelSet(tuple(column.title for column in gold.targets), several=True)
        return LabelSet(names_of_places(file, len(gold.targets), choices), several=True)
    ours = gold.targets[0].values
    if len(ours) < 2:
        raise refuse(
            f"has one value or none in its column {gold.targets[0].title!r}", "Give a table with the real labels", file
        )
    cells: Counter[str] = Counter()
    for each in found.values():
        if len(each.labels.targets) == 1:
            cells += each.labels.targets[0].values
    labels = label_set(file, cells, choices)
    if labels.several or not labels.names:
        return labels
    for each in found.values():
        theirs = each.labels.targets[0].values
        if set(map(fold, ours)).isdisjoint(map(fold, theirs)):
            raise refuse(f"shares no label with {file}", "Spell the labels alike in both", each.labels.sheet.file)
    return labels


def _require_an_encoding(found: Mapping[str, Found]) -> None:
    """Texts can wait until a kit needs them. Labels and names go into the task file now."""
    for each in found.values():
        for described, blob in zip(each.described, each.files.blobs, strict=True):
            names = [column.name for column in described.sheet.columns]
            spellings = [cell for column in described.targets for cell in column.values]
            if described.sheet.origin.encoding_guessed and depends_on_code_page(names + spellings):
                stop(encoding_question(blob, optional=False))


def _paths(found: Mapping[str, Found]) -> dict[str, str]:
    """Where each file's copy goes, by the file's name."""
    paths: dict[str, str] = {}
    for split, each in found.items():
        stems = {"gold" if split == "test" else split: each.files.labels, f"{split}-texts": each.files.texts}
        for stem, blob in stems.items():
            if blob is not None:
                suffixes = PurePath(blob.name).suffixes
                kept = suffixes[-2:] if suffixes[-1:] == [".gz"] else suffixes[-1:]
                paths.setdefault(blob.name, f"data/{stem}{''.join(kept)}")
    return paths


def _spec(split: str, found: Found, labels: LabelSet, paths: Mapping[str, str]) -> SplitSpec:
    path, layout = paths[found.files.labels.name], found.labels.format(labels.names)
    spec = SplitSpec(path, format=layout)
    if found.texts and found.files.texts:
        spec = SplitSpec(paths[found.files.texts.name], path, found.texts.format(()), layout)
    if split != "test":
        return spec
    for described in found.described:
        columns = {role: described.roles[role] for role in ("group", "part") if role in described.roles}
        keys: dict[str, Any] = {role: described.name_of(column, ()) for role, column in columns.items()}
        spec = replace(spec, **keys)
    return spec


def _official_form(gold: Described, labels: LabelSet, metric: str) -> Format:
    """The gold's own form, with only what a run needs: ids, or else texts to check its order by, and labels."""
    own = gold.format(labels.names)
    kept = ("id",) if "id" in gold.roles else ("text", "context")
    roles = {role: gold.roles[role] for role in kept if role in gold.roles}
    if len(gold.targets) == 1:
        roles["label"] = gold.targets[0]
    names = {column: gold.name_of(column, labels.names) for column in gold.targets}
    names |= {column: column.name or role for role, column in roles.items()}
    columns = [names[column] for column in gold.sheet.columns if column in names]
    kind = kind_of(Task("", labels.kind, labels.names, metric))
    if metric in kind.metrics and kind.needs_scores:
        columns += kind.score_names(Format())
    keys: dict[str, Any] = {role: names[column] for role, column in roles.items() if names[column] != role}
    if "context" in roles:
        keys["context"] = names[roles["context"]]
    layout = Format(own.type, own.align, tuple(columns), header=own.header, quoting=own.quoting, **keys)
    if own.type == "json-by-id" and "id" not in roles:
        layout = replace(layout, type="json")
    if labels.vectors:
        layout = replace(layout, flag_order=labels.names)
    is_one_plain_column = len(columns) == 1 and not labels.several and not any("," in name for name in labels.names)
    if not is_one_plain_column:
        layout = replace(layout, delimiter=own.delimiter)
    return layout
