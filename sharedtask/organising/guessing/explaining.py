"""What `init` tells the organiser that it guessed, a line for each thing."""

from collections.abc import Iterator, Mapping

from sharedtask.core.errors import count, listing
from sharedtask.core.wording import Note, option
from sharedtask.organising.guessing.columns import Column
from sharedtask.organising.guessing.divisions import SPLIT_WORDS
from sharedtask.organising.guessing.files import SplitFile
from sharedtask.organising.guessing.kinds import kind_recognising, recognised_columns
from sharedtask.organising.guessing.labels import LabelSet
from sharedtask.organising.guessing.splits import GuessedSplit
from sharedtask.reading.cells import fold
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Task

MOST_NAMES_SHOWN = 20


def notes_on_left_out_rows(splits: Mapping[str, GuessedSplit]) -> list[Note]:
    """A note for each value that keeps rows out of every split."""
    left_out = []
    for split in splits.values():
        for value, rows in split.labels.left_out.items():
            left_out.append((split.labels.data.name, value, rows))
    notes = []
    for file, value, rows in dict.fromkeys(left_out):  # Splits that share a file leave out the same rows.
        fact = f"no split has the {count(rows, 'row')} marked {value!r} in {file}"
        notes.append(Note(f"{fact}. To use them, add that to a split's format.where", code="rows-in-no-split"))
    return notes


def explain_guesses(splits: Mapping[str, GuessedSplit], labels: LabelSet, task: Task) -> Iterator[str]:
    """The lines that the organiser is asked to check."""
    test = splits["test"]
    gold = test.labels
    yield from _roles(test)
    yield _answers(gold, labels, task)
    if kind_of(task).classifies:
        yield from _other_answers(gold)
    if task.positive:
        yield f"the positive label is {task.positive}"
    yield from _other_titles(splits)
    yield from _withheld_columns(test)


def _roles(test: GuessedSplit) -> Iterator[str]:
    """What each column of the test split is taken for, but for its answers."""
    gold = test.labels
    for split_file in test.files:
        data = split_file.data
        if not data.has_header and len(data.columns) > 1:
            yield f"{data.name} has no header, so its columns are called column1, column2 and so on"
        for role, column in split_file.roles.items():
            line = f"the {role} is in the column {column.title!r}"
            if split_file is not gold:
                line += " of the texts"
            yield line
    if "id" not in gold.roles:
        yield "no column holds ids, so the items are numbered by row"
    for name, values in gold.where.items():
        if SPLIT_WORDS.intersection(map(fold, values)):
            yield f"the column {name!r} divides the file into splits"


def _answers(gold: SplitFile, labels: LabelSet, task: Task) -> str:
    """The kind of task, and where its answers are."""
    names = listing(map(_quoted_if_needed, labels.names), MOST_NAMES_SHOWN)
    kind = kind_of(task)
    if len(gold.targets) > 1 and not kind.classifies:
        return f"a {task.kind} task, with a column of probabilities for each of {names}"
    if len(gold.targets) > 1:
        return f"a multi-label task, with a column of flags for each of {names}"
    title = gold.targets[0].title
    if not kind.classifies:
        holds = f"a {task.kind} task: the column {title!r} holds {kind.answer} for each item"
        return f"{holds}, with the labels {names}" if names else holds
    if labels.vectors:
        return f"a multilabel task: the column {title!r} holds a flag for each of {names}, in that order"
    return f"a {labels.kind} task: the column {title!r} holds the labels {names}"


def _quoted_if_needed(label: str) -> str:
    """In a list, a name with a comma would read as two."""
    if "," in label:
        return repr(label)
    return label


def _other_answers(gold: SplitFile) -> Iterator[str]:
    """The unused columns that a task of another kind would take for its answers."""
    for column in recognised_columns(gold.unused):
        other_kind = kind_recognising(column.sample)
        yield f"if runs are to predict the column {column.title!r} instead, give " + option("kind", other_kind)


def _other_titles(splits: Mapping[str, GuessedSplit]) -> Iterator[str]:
    """The splits whose columns are not called what the test split's are."""
    test_titles = _titles(splits["test"])
    for name, split in splits.items():
        titles = _titles(split)
        if titles != test_titles:
            roles = ", ".join(f"the {role} is {title!r}" for role, title in titles.items())
            yield f"in {name}, {roles}"


def _titles(split: GuessedSplit) -> dict[str, str]:
    """The titles of the text, the context and the label, by role."""
    columns: dict[str, Column] = {}
    for split_file in split.files:
        columns.update(split_file.roles)
    titles: dict[str, str] = {role: columns[role].title for role in ("text", "context") if role in columns}
    titles["label"] = split.labels.targets[0].title
    return titles


def _withheld_columns(test: GuessedSplit) -> Iterator[str]:
    """The columns that no kit will have, if there are any worth naming."""
    withheld = []
    for split_file in test.files:
        withheld += [column for column in split_file.unused if column.name or column.holds_texts]
    if not withheld:
        return
    titles = [column.title for column in withheld]
    line = f"participants do not get {listing(titles, MOST_NAMES_SHOWN)}"
    if any(column.holds_texts for column in withheld):
        line += ". If one of those texts is a second input, give " + option("context_column")
    yield line
