"""A whole task from the organiser's files."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from sharedtask.tasks.errors import count, listing, refuse, suggest
from sharedtask.tasks.guessing import inputs
from sharedtask.tasks.guessing.columns import Sheet, encoding_question, read_sheet
from sharedtask.tasks.guessing.files import Described, describe
from sharedtask.tasks.guessing.labels import LabelSet, label_set, names_of_places, positive_label
from sharedtask.tasks.guessing.questions import Choices, stop
from sharedtask.tasks.reading.cells import fold
from sharedtask.tasks.reading.source import Blob
from sharedtask.tasks.task import Format, SplitSpec, Task
from sharedtask.tasks.texts import depends_on_code_page

SPLITS = ("test", "train", "dev")


@dataclass(frozen=True)
class Files:
    """A split's labels, and its texts if they come apart."""

    labels: Blob
    texts: Blob | None = None


@dataclass(frozen=True)
class Found:
    files: Files
    labels: Described
    texts: Described | None = None

    @property
    def described(self) -> list[Described]:
        return [self.labels, *filter(None, [self.texts])]


@dataclass(frozen=True)
class Guess:
    """`data` holds the files at the paths that the task names, `rows` each split's size, and `said` each finding."""

    task: Task
    data: dict[str, Blob]
    rows: dict[str, int]
    said: tuple[str, ...]
    warnings: tuple[str, ...]


def guess_task(name: str, files: Mapping[str, Files], choices: Choices, metric: str, *, needs_positive: bool) -> Guess:
    found = _find_splits(files, choices)
    gold = found["test"].labels
    labels = _labels(found, choices)
    _require_an_encoding(found)
    paths = _paths(found)
    task = Task(
        name,
        kind=labels.kind,
        labels=labels.names,
        metric=metric,
        positive=positive_label(gold.sheet.file, labels, choices, needed=needs_positive),
        format=_official_form(gold, labels, metric),
        splits={split: _spec(split, each, labels, paths) for split, each in found.items()},
    )
    data = {paths[blob.name]: blob for each in found.values() for blob in vars(each.files).values() if blob}
    rows = {split: len(each.labels.targets[0].cells) for split, each in found.items()}
    return Guess(task, data, rows, tuple(_findings(found, labels, task)), tuple(_left_out(found)))


def _find_splits(files: Mapping[str, Files], choices: Choices) -> dict[str, Found]:
    """The gold's own train and dev rows serve for a split that has no file of its own."""
    sheets = {split: read_sheet(each.labels, choices) for split, each in files.items()}
    text_sheets = {split: _texts(each.texts, sheets[split], choices) for split, each in files.items() if each.texts}
    _check_named_columns(choices, sheets["test"], [*sheets.values(), *text_sheets.values()])
    files = dict(files)
    for split in _splits_within(sheets["test"], choices):
        if split not in files:
            if "test" in text_sheets:
                raise refuse("holds several splits, so it must hold their texts too", file=sheets["test"].file)
            files[split], sheets[split] = files["test"], sheets["test"]
    found: dict[str, Found] = {}
    gold = gold_texts = None
    for split in filter(files.__contains__, SPLITS):
        labels = describe(sheets[split], choices, split, labelled=True, like=gold)
        texts = None
        if split in text_sheets:
            texts = describe(text_sheets[split], choices, split, labelled=False, like=gold_texts)
        found[split] = Found(files[split], labels, texts)
        gold, gold_texts = found["test"].labels, found["test"].texts
    return found


def _splits_within(sheet: Sheet, choices: Choices) -> list[str]:
    named = list(map(sheet.named, choices.column_names))
    divider = inputs.split_column([column for column in sheet.columns if column not in named])
    return list(inputs.rows_by_split(divider)) if divider else []


def _texts(blob: Blob, labels: Sheet, choices: Choices) -> Sheet:
    """A table if it has a header, tabs, or the ids of the labels. Otherwise its commas are those of prose."""
    table = read_sheet(blob, replace(choices, header=None, ask=lambda question: [] if question.optional else [1]))
    dialect = table.origin.dialect
    has_ids = any(
        ours.is_unique and ours.values.keys() == theirs.values.keys()
        for ours in table.columns[:1]
        for theirs in labels.columns
    )
    has_names = table.has_header and any(column.role or inputs.is_input(column) for column in table.columns)
    is_table = dialect is None or (len(table.columns) > 1 and (has_ids or has_names or dialect.delimiter == "\t"))
    if is_table and table.origin.encoding_guessed:
        return read_sheet(blob, replace(choices, header=table.has_header))
    return table if is_table else read_sheet(blob, choices, lines=True)


def _check_named_columns(choices: Choices, gold: Sheet, sheets: list[Sheet]) -> None:
    for name in choices.column_names:
        if not any(sheet.named(name) for sheet in sheets):
            raise refuse(f"has no column {name!r}", suggest(name, (each.title for each in gold.columns)), gold.file)
    if choices.label_columns and not any(map(gold.named, choices.label_columns)):
        name = choices.label_columns[0]
        raise refuse(f"has no column {name!r}", suggest(name, (each.title for each in gold.columns)), gold.file)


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
    for each in found.values():
        theirs = each.labels.targets[0].values
        if not labels.several and set(map(fold, ours)).isdisjoint(map(fold, theirs)):
            raise refuse(f"shares no label with {file}", "Spell the labels alike in both", each.labels.sheet.file)
    return labels


def _require_an_encoding(found: Mapping[str, Found]) -> None:
    """Texts can wait until a kit needs them. Labels and names go into the task file now."""
    for each in found.values():
        for described, blob in zip(each.described, vars(each.files).values(), strict=False):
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
    if metric == "roc_auc":
        columns += ["score"] if labels.kind == "binary" else [f"score_{name}" for name in labels.names]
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


def _left_out(found: Mapping[str, Found]) -> list[str]:
    lines = [
        f"no split has the {count(rows, 'row')} marked {value!r} in {each.labels.sheet.file}"
        for each in found.values()
        for value, rows in each.labels.unplaced.items()
    ]
    return [f"{line}. To use them, add that to a split's format.where" for line in dict.fromkeys(lines)]


def _findings(found: Mapping[str, Found], labels: LabelSet, task: Task) -> Iterator[str]:
    test = found["test"]
    gold = test.labels
    for described in test.described:
        if not described.sheet.has_header and len(described.sheet.columns) > 1:
            yield f"{described.sheet.file} has no header, so its columns are called column1, column2 and so on"
        for role, column in described.roles.items():
            yield f"the {role} is in the column {column.title!r}" + ("" if described is gold else " of the texts")
    if "id" not in gold.roles:
        yield "no column holds ids, so the items are numbered by row"
    for name in gold.where:
        yield f"the column {name!r} divides the file into splits"
    names = listing((repr(name) if "," in name else name for name in labels.names), 20)
    if len(gold.targets) > 1:
        yield f"a multi-label task, with a column of flags for each of {names}"
    elif labels.vectors:
        yield f"a multilabel task: the column {gold.targets[0].title!r} holds a flag for each of {names}, in that order"
    else:
        yield f"a {labels.kind} task: the column {gold.targets[0].title!r} holds the labels {names}"
    if task.positive:
        yield f"the positive label is {task.positive}"
    for split, each in found.items():
        if split != "test" and _titles(each) != _titles(test):
            yield f"in {split}, " + ", ".join(f"the {role} is {title!r}" for role, title in _titles(each).items())
    unused = [column for each in test.described for column in each.unused if column.name or column.holds_texts]
    if unused:
        line = f"participants do not get {listing((column.title for column in unused), 20)}"
        if any(column.holds_texts for column in unused):
            line += ". If one of those texts is a second input, give --context-column"
        yield line


def _titles(found: Found) -> dict[str, str]:
    """The columns of the text, the context and the label."""
    columns = {role: column for each in found.described for role, column in each.roles.items()}
    titles = {role: columns[role].title for role in ("text", "context") if role in columns}
    return titles | {"label": found.labels.targets[0].title}
