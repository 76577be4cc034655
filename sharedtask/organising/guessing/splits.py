"""Which files, or which rows of one file, make each split."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sharedtask.core.errors import refuse, suggest
from sharedtask.organising.guessing import inputs
from sharedtask.organising.guessing.columns import Sheet, read_sheet
from sharedtask.organising.guessing.files import Described, describe
from sharedtask.organising.guessing.questions import Choices, Question
from sharedtask.reading.source import Blob

SPLITS = ("test", "train", "dev")


@dataclass(frozen=True)
class Files:
    """A split's labels, and its texts if they come apart."""

    labels: Blob
    texts: Blob | None = None

    @property
    def blobs(self) -> list[Blob]:
        return [self.labels, *filter(None, [self.texts])]


@dataclass(frozen=True)
class Found:
    files: Files
    labels: Described
    texts: Described | None = None

    @property
    def described(self) -> list[Described]:
        return [self.labels, *filter(None, [self.texts])]


def find_splits(files: Mapping[str, Files], choices: Choices) -> dict[str, Found]:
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


def _first_look(question: Question) -> list[int]:
    """For a trial reading: no encoding, and a first row in doubt is an item."""
    return [] if question.optional else [1]


def _texts(blob: Blob, labels: Sheet, choices: Choices) -> Sheet:
    """A table if it has a header, tabs, or the ids of the labels. Otherwise its commas are those of prose."""
    table = read_sheet(blob, replace(choices, header=None, ask=_first_look))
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
