"""A whole task from the organiser's files."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from sharedtask.core.errors import refuse
from sharedtask.core.wording import Note, option
from sharedtask.organising.guessing.data_files import encoding_question
from sharedtask.organising.guessing.explaining import explain_guesses, notes_on_left_out_rows
from sharedtask.organising.guessing.files import ROLES_OF_THE_SPLIT, SplitFile
from sharedtask.organising.guessing.kinds import SOFT, probability_columns
from sharedtask.organising.guessing.labels import LabelSet, label_set, names_of_flags
from sharedtask.organising.guessing.positive import positive_label
from sharedtask.organising.guessing.questions import InitOptions, stop
from sharedtask.organising.guessing.run_format import official_format
from sharedtask.organising.guessing.splits import GivenFiles, GuessedSplit, ReadFiles, guess_splits
from sharedtask.reading.cells import fold, is_number
from sharedtask.reading.source import Blob
from sharedtask.tasks.data.texts import depends_on_code_page
from sharedtask.tasks.kinds.classification.distances import IN_ORDER
from sharedtask.tasks.kinds.registry import kind_named, kind_of
from sharedtask.tasks.kinds.soft.kind import MOST_ROUNDING
from sharedtask.tasks.task import Scoring, SplitSpec, Task

SLIPS = 0.05
"""Up to this share of a gold's rows may be wrong by mistake."""


@dataclass(frozen=True)
class Guess:
    """A task that has yet to be proved and written.

    `files` holds the data at the paths that the task names, `sizes` the rows of each split, and `explanations` a line
    for each thing that was guessed. One that `is_outlined` has a gold in its field's own form, which is no run.
    """

    task: Task
    files: dict[str, Blob]
    sizes: dict[str, int]
    explanations: tuple[str, ...]
    warnings: tuple[Note, ...]
    is_outlined: bool = False


def guess_task(name: str, read: ReadFiles, options: InitOptions, metric: str) -> Guess:
    """Work out a task from the files of its splits. Without a `metric`, it gets the first that its kind has."""
    splits = guess_splits(read, options)
    gold = splits["test"].labels
    labels = _labels(splits, options)
    if options.kind:
        labels = replace(labels, named_kind=options.kind)
    kind = kind_named(labels.kind)
    scoring = _scoring(gold, labels)
    if not metric:
        metric = kind(Task("", labels.kind, labels.names, scoring=scoring)).usable(list(kind.metrics))[0]
    _require_an_order(labels, metric, options)
    _require_encodings(splits)
    paths = paths_of_copies(read.given, "../data" if options.subtask else "data")
    task = Task(
        name,
        kind=labels.kind,
        labels=labels.names,
        metric=metric,
        ordered=labels.kind != "multiclass" or _are_in_order(labels, options),
        scoring=scoring,
        positive=positive_label(gold.data.name, labels, options, needed=kind.needs_positive(metric)),
        format=official_format(gold, labels, metric),
        splits={split_name: _spec(split_name, split, labels, paths) for split_name, split in splits.items()},
    )

    files = {}
    sizes = {}
    for split_name, split in splits.items():
        sizes[split_name] = len(split.labels.targets[0].cells)
        for blob in split.given.blobs:
            files[paths[blob.name]] = blob
    explanations = tuple(explain_guesses(splits, labels, task))
    return Guess(task, files, sizes, explanations, tuple(notes_on_left_out_rows(splits)))


def _labels(splits: Mapping[str, GuessedSplit], options: InitOptions) -> LabelSet:
    """The gold's columns of flags, or else the labels in the label columns of all the splits."""
    gold = splits["test"].labels
    if len(gold.targets) > 1 and probability_columns(gold.targets):
        return _labels_of_probabilities(gold, options)
    if len(gold.targets) > 1:
        return _labels_of_flags(gold, options)
    [gold_column] = gold.targets
    if len(gold_column.values) < 2:
        cause = f"has one value or none in its column {gold_column.title!r}"
        raise refuse(cause, "Give a table with the real labels", gold.data.name, code="constant-gold")
    cells: Counter[str] = Counter()
    for split in splits.values():
        if len(split.labels.targets) == 1:
            cells += split.labels.targets[0].values
    labels = label_set(gold.data.name, cells, options)
    if kind_named(labels.kind).classifies and not labels.several:
        for split in splits.values():
            _require_a_shared_label(split.labels, gold)
    return labels


def _labels_of_probabilities(gold: SplitFile, options: InitOptions) -> LabelSet:
    """The columns' names, less what they all start with, such as prob_."""
    if not gold.data.has_header:
        return LabelSet(names_of_flags(gold.data.name, len(gold.targets), options), several=False, named_kind=SOFT)
    titles = [column.title for column in gold.targets]
    prefix, joint, _ = titles[0].rpartition("_")
    if all(title.startswith(prefix + joint) for title in titles):
        titles = [title.removeprefix(prefix + joint) for title in titles]
    return LabelSet(tuple(options.labels or titles), several=False, named_kind=SOFT)


def _scoring(gold: SplitFile, labels: LabelSet) -> Scoring:
    """Probabilities of which many do not sum to 1 are those of a task with several labels for an item."""
    if labels.kind != SOFT or len(gold.targets) > 1:
        return Scoring()
    kind = kind_of(Task("", SOFT, labels.names))
    sums = []
    for cell in gold.targets[0].sample:
        with suppress(ValueError):
            sums.append(sum(kind.read(cell)))
    apart = [total for total in sums if abs(total - 1) > MOST_ROUNDING]
    return Scoring(sum_to_one=len(apart) <= SLIPS * len(sums))


def _are_in_order(labels: LabelSet, options: InitOptions) -> bool:
    return bool(options.labels) or all(map(is_number, labels.names))


def _require_an_order(labels: LabelSet, metric: str, options: InitOptions) -> None:
    """The alphabet's order is not a scale's."""
    goes_by_order = metric in IN_ORDER or metric == "wasserstein"
    if goes_by_order and not _are_in_order(labels, options):
        remedy = "List them from the lowest to the highest with " + option("labels")
        raise refuse(f"{metric} needs the labels in order", remedy, code="unordered-labels", usage=True)


def _labels_of_flags(gold: SplitFile, options: InitOptions) -> LabelSet:
    if options.multilabel is False:
        remedy = "For one of them, give " + option("label_column")
        raise refuse("has a column of flags for each label", remedy, gold.data.name, code="several-label-columns")
    if gold.data.has_header:
        names = tuple(column.title for column in gold.targets)
    else:
        names = names_of_flags(gold.data.name, len(gold.targets), options)
    return LabelSet(names, several=True)


def _require_a_shared_label(split_file: SplitFile, gold: SplitFile) -> None:
    """A split that has none of the gold's labels most likely spells them another way, such as by numbers."""
    gold_labels = set(map(fold, gold.targets[0].values))
    if gold_labels.isdisjoint(map(fold, split_file.targets[0].values)):
        cause = f"shares no label with {gold.data.name}"
        raise refuse(cause, "Spell the labels alike in both", split_file.data.name, code="no-shared-label")


def _require_encodings(splits: Mapping[str, GuessedSplit]) -> None:
    """Texts can wait until a kit needs them. Labels and names go into the task file now."""
    for split in splits.values():
        for split_file, blob in zip(split.files, split.given.blobs, strict=True):
            if not split_file.data.origin.encoding_guessed:
                continue
            spellings = [column.name for column in split_file.data.columns]
            for column in split_file.targets:
                spellings.extend(column.values)
            if depends_on_code_page(spellings):
                stop(encoding_question(blob, optional=False))


def paths_of_copies(given: Mapping[str, GivenFiles], folder: str) -> dict[str, str]:
    """Where each file's copy goes, by the file's name. A file that serves several splits is copied once."""
    paths: dict[str, str] = {}
    for name, files in given.items():
        stem = "gold" if name == "test" else name
        paths.setdefault(files.labels.name, f"{folder}/{stem}{_extension(files.labels)}")
        if files.texts is not None:
            paths.setdefault(files.texts.name, f"{folder}/{name}-texts{_extension(files.texts)}")
    return paths


def _extension(blob: Blob) -> str:
    """Such as .csv or .csv.gz."""
    suffixes = PurePath(blob.name).suffixes
    if not suffixes:
        return ""
    if suffixes[-1] == ".gz":
        return "".join(suffixes[-2:])
    return suffixes[-1]


def _spec(name: str, split: GuessedSplit, labels: LabelSet, paths: Mapping[str, str]) -> SplitSpec:
    """What the task file says of a split. Only the test split has groups and parts."""
    labels_path = paths[split.given.labels.name]
    labels_format = split.labels.format(labels.names)
    if split.texts and split.given.texts:
        texts_path = paths[split.given.texts.name]
        spec = SplitSpec(texts_path, gold=labels_path, format=split.texts.format(()), gold_format=labels_format)
    else:
        spec = SplitSpec(labels_path, format=labels_format)
    if name != "test":
        return spec
    keys: dict[str, Any] = {}
    for split_file in split.files:
        for role, column in split_file.columns_for(*ROLES_OF_THE_SPLIT).items():
            keys[role] = split_file.name_of(column, ())
    return replace(spec, **keys)
