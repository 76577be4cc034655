"""Which files, or which rows of one file, make each split."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sharedtask.core.errors import SharedTaskError, refuse, suggest
from sharedtask.organising.guessing.data_files import DataFile, read_data_file
from sharedtask.organising.guessing.divisions import split_column, values_by_split
from sharedtask.organising.guessing.files import SplitFile
from sharedtask.organising.guessing.headers import AN_ITEM
from sharedtask.organising.guessing.kinds import SOFT, kind_recognising, probability_columns
from sharedtask.organising.guessing.questions import InitOptions, Question
from sharedtask.organising.guessing.roles import assign_roles
from sharedtask.organising.guessing.texts import is_input
from sharedtask.reading.source import Blob

SPLITS = ("test", "train", "dev")
"""The test split comes first, since the others go by what was found in it."""


@dataclass(frozen=True)
class GivenFiles:
    """What the organiser gave for a split: its labels, and its texts if they come apart."""

    labels: Blob
    texts: Blob | None = None

    @property
    def blobs(self) -> list[Blob]:
        """The one file, or both."""
        if self.texts is None:
            return [self.labels]
        return [self.labels, self.texts]


@dataclass(frozen=True)
class GuessedSplit:
    """A split's files as they were given, and as they are understood."""

    given: GivenFiles
    labels: SplitFile
    texts: SplitFile | None = None

    @property
    def files(self) -> list[SplitFile]:
        """The one file, or both, in the order of `given.blobs`."""
        if self.texts is None:
            return [self.labels]
        return [self.labels, self.texts]


@dataclass(frozen=True)
class ReadFiles:
    """The tables in the files of each split, by the split's name."""

    given: Mapping[str, GivenFiles]
    labels: dict[str, DataFile]
    texts: dict[str, DataFile]


def read_files(given: Mapping[str, GivenFiles], options: InitOptions) -> ReadFiles:
    """Read each file once, however many tasks are made of it."""
    label_files = {name: read_data_file(files.labels, options) for name, files in given.items()}
    text_files = {}
    for name, files in given.items():
        if files.texts is not None:
            text_files[name] = _read_texts(files.texts, label_files[name], options)
    return ReadFiles(given, label_files, text_files)


def guess_splits(files: ReadFiles, options: InitOptions) -> dict[str, GuessedSplit]:
    """Every split, by name. The gold's own train and dev rows serve for a split that has no file of its own."""
    label_files = dict(files.labels)
    text_files = files.texts
    gold = label_files["test"]
    _check_named_columns(options, gold, [*label_files.values(), *text_files.values()])

    given = dict(files.given)
    for name in _splits_within(gold, options):
        if name in given:
            continue
        if "test" in text_files:
            raise refuse("holds several splits, so it must hold their texts too", file=gold.name, code="no-texts")
        given[name] = given["test"]
        label_files[name] = gold

    splits: dict[str, GuessedSplit] = {}
    gold_labels: SplitFile | None = None
    gold_texts: SplitFile | None = None
    for name in SPLITS:
        if name not in given:
            continue
        labels = assign_roles(label_files[name], options, name, labelled=True, gold=gold_labels)
        texts = None
        if name in text_files:
            texts = assign_roles(text_files[name], options, name, labelled=False, gold=gold_texts)
        splits[name] = GuessedSplit(given[name], labels, texts)
        if name == "test":
            gold_labels = labels
            gold_texts = texts
            options = _with_recognised_kind(options, labels)
    return splits


def _with_recognised_kind(options: InitOptions, gold: SplitFile) -> InitOptions:
    """The other splits must have answers of the gold's kind, whatever else they hold."""
    if options.kind:
        return options
    if len(gold.targets) > 1:
        recognised = SOFT if probability_columns(gold.targets) else ""
    else:
        recognised = kind_recognising(gold.targets[0].values)
    return replace(options, kind=recognised) if options.allows(recognised) else options


def _splits_within(data: DataFile, options: InitOptions) -> list[str]:
    """The splits that a column of the file divides it into, if one does."""
    named = [data.column_named(name) for name in options.column_names]
    if options.subtask:
        named += map(data.column_named, [*options.subtask.where, *options.subtask.others])
    divider = split_column([column for column in data.columns if column not in named])
    if divider is None:
        return []
    return list(values_by_split(divider))


def _answer_on_trial(question: Question) -> list[int]:
    """For a trial reading: no encoding, and a first row in doubt is an item."""
    if question.optional:
        return []
    return [AN_ITEM]


def _read_texts(blob: Blob, labels: DataFile, options: InitOptions) -> DataFile:
    """A file of texts, as a table if a trial reading shows that it is one, and otherwise as one text a line."""
    trial = read_data_file(blob, replace(options, header=None, ask=_answer_on_trial))
    if not _is_table(trial, labels):
        return read_data_file(blob, options, as_lines=True)
    if trial.origin.encoding_guessed:  # The trial did not ask which it is.
        return read_data_file(blob, replace(options, header=trial.has_header))
    return trial


def _is_table(texts: DataFile, labels: DataFile) -> bool:
    """Whether it has a header, tabs, or the ids of the labels. Otherwise its commas are those of prose."""
    dialect = texts.origin.dialect
    if dialect is None:
        return True
    if len(texts.columns) < 2:
        return False
    if dialect.delimiter == "\t":
        return True
    if texts.has_header and any(column.role or is_input(column) for column in texts.columns):
        return True
    first = texts.columns[0]
    return first.is_unique and any(first.values.keys() == column.values.keys() for column in labels.columns)


def _check_named_columns(options: InitOptions, gold: DataFile, files: list[DataFile]) -> None:
    """Each named column must be in some file, and one of the label columns in the gold."""
    for name in options.column_names:
        if not any(data.column_named(name) for data in files):
            raise _no_such_column(gold, name)
    if options.label_columns and not any(map(gold.column_named, options.label_columns)):
        raise _no_such_column(gold, options.label_columns[0])


def _no_such_column(data: DataFile, name: str) -> SharedTaskError:
    titles = [column.title for column in data.columns]
    return refuse(f"has no column {name!r}", suggest(name, titles), data.name, code="missing-column")
