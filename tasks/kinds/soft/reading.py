"""Reading probabilities: a column for each label, a list in the order of the labels, or an object keyed by label."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sharedtask.core.wording import Note
from sharedtask.reading.cells import column_numbers, is_number
from sharedtask.reading.names import GOLD_WORDS, key_of, words_of
from sharedtask.reading.table import Table, Written
from sharedtask.tasks.kinds.classification.labels import Labels
from sharedtask.tasks.kinds.files import File
from sharedtask.tasks.kinds.nested import OPENINGS, ListsOnLines, nested
from sharedtask.tasks.kinds.vocabulary import MISSING, Vocabulary
from sharedtask.tasks.task import Task

BETWEEN_COLUMNS = "\t"
"""What joins the cells of a column for each label."""
BETWEEN_NUMBERS = re.compile(r"[\s,;|]+")
ORDER_NOTE = Note("no header, so took the probabilities to be in the order of the labels", code="assumed-order")


def entries_in(cell: str) -> list[Any] | dict[Any, Any]:
    """A cell's numbers, as they were written. It raises ValueError for a broken list."""
    if BETWEEN_COLUMNS in cell:
        return [piece.replace(",", ".") for piece in cell.split(BETWEEN_COLUMNS)]
    if cell.lstrip().startswith(OPENINGS):
        entries: list[Any] | dict[Any, Any] = nested(cell)
        return entries
    return BETWEEN_NUMBERS.split(cell.strip())


class Probabilities(Vocabulary):
    """A whole answer has brackets. A lone number is a piece of one, so that no delimiter is mistaken for its own."""

    lists = True

    def __init__(self, task: Task, mapping: Mapping[str, str] | None = None) -> None:
        self._labels = Labels(task, mapping)

    def code(self, text: str) -> int:
        return self._labels.code(text)

    def is_whole_answer(self, cell: str) -> bool:
        if BETWEEN_COLUMNS not in cell and not cell.lstrip().startswith(OPENINGS):
            return False
        try:
            entries = entries_in(cell)
        except ValueError:
            return False
        numbers = [str(entry) for entry in (entries.values() if isinstance(entries, dict) else entries)]
        if BETWEEN_COLUMNS in cell:
            return len(numbers) == len(self._labels.names) and all(map(is_number, numbers))
        return 2 * sum(map(is_number, numbers)) >= len(numbers) > 0 and not _has_an_id(numbers)

    def is_answer(self, cell: str) -> bool:
        return is_number(cell) or (BETWEEN_COLUMNS not in cell and self.is_whole_answer(cell))

    def read(self, cell: str) -> list[float]:
        """A number for each label. An object may leave out those that have none. It raises ValueError otherwise."""
        entries = entries_in(cell)
        size = len(self._labels.names)
        if isinstance(entries, dict):
            codes = [self.code(str(label)) for label in entries]
            if MISSING in codes or len(set(codes)) < len(codes):
                raise ValueError(cell)
            by_code = dict(zip(codes, entries.values(), strict=True))
            entries = [by_code.get(code, 0) for code in range(size)]
        if len(entries) != size:
            raise ValueError(cell)
        try:
            return [float(entry) if entry != "" else float("nan") for entry in entries]
        except (TypeError, OverflowError) as error:
            raise ValueError(cell) from error


class ProbabilityForms(ListsOnLines):
    """Also what pandas writes as JSON by default: an object for each label, keyed by id."""

    def __init__(self, task: Task) -> None:
        self._names = [set(task.labels), set(column_numbers(len(task.labels)))]

    def reshaped(self, value: Any) -> Any:
        if not isinstance(value, dict) or set(value) not in self._names:
            return value
        if not all(isinstance(column, dict) and set(column) not in self._names for column in value.values()):
            return value
        ids = next(iter(value.values()))
        return [{"id": key} | {name: column.get(key) for name, column in value.items()} for key in ids]


def _has_an_id(cells: list[str]) -> bool:
    """Whether a list is a row of a table, and no answer."""
    return cells[0] not in ("", "nan", "None", "(null)") and not is_number(cells[0])


def in_one_column(table: Table, file: File, task: Task) -> Table:
    """The table with a column for each label made into one, and without any column of hard labels."""
    vocabulary = file.hints.vocabulary
    if not isinstance(vocabulary, Probabilities) or table.roles:
        return table
    names, notes = _names(table, file, task, vocabulary)
    if names is None:
        return table
    label = file.format.label or "label"
    chosen = _columns_of_labels(table, names, file, task, vocabulary)
    kept = [column for column in range(len(names)) if column not in chosen]
    kept = [column for column in kept if not _is_hard(table, column, names[column], file, vocabulary)]
    if chosen:
        kept = [column for column in kept if not label_in(names[column], vocabulary)]
    lists = [column for column in kept if chosen and any(map(vocabulary.is_whole_answer, table.sample(column)))]
    if lists and file.is_run and not file.label_column and file.hints.role_of(names[lists[0]]) != "gold":
        titles = [names[lists[0]], names[chosen[0]]]
        raise file.two_columns(table, "has probabilities both in one column and in a column for each label", titles)
    header = [names[column] for column in kept]
    columns = [table.columns[column] for column in kept]
    if chosen:
        header.append(file.label_column or ("prediction" if key_of(label) in map(key_of, header) else label))
        columns.append(list(map(BETWEEN_COLUMNS.join, zip(*(table.columns[column] for column in chosen), strict=True))))
    origin = table.origin._replace(written=Written(table.header is not None, tuple(names)))
    return replace(table, header=tuple(header), columns=columns, origin=origin, notes=(*table.notes, *notes))


def _names(table: Table, file: File, task: Task, vocabulary: Probabilities) -> tuple[Sequence[str] | None, list[Note]]:
    """Without a header: the declared names, or else the labels, with an id or a hard label in front of them."""
    width = len(table.columns)
    size = len(task.labels)
    header = table.header
    is_numbered_by_pandas = header is not None and list(header[-size:]) == column_numbers(size)
    if header is not None and (not is_numbered_by_pandas or all(map(vocabulary.is_label, header[-size:]))):
        return header, []
    if header is not None:
        return [*header[:-size], *task.labels], [ORDER_NOTE]
    declared = file.format.columns
    is_spread = width >= size and all(is_number(cell) for cell in table.sample(width - 1)[:1])
    if len(declared) == width and not file.format.header:
        return declared, []
    if not is_spread or width > size + 1:
        return None, []
    order = [name for name in declared if vocabulary.is_label(name)]
    if len(order) != size:
        order = list(task.labels)
    if width == size:
        return order, [ORDER_NOTE]
    firsts = table.sample(0)
    is_hard = all(map(vocabulary.is_label, firsts)) and len(set(firsts)) < len(firsts)
    return ["hard_label" if is_hard else "id", *order], [ORDER_NOTE]


def label_in(name: str, vocabulary: Probabilities) -> tuple[str, int] | None:
    """For a name such as yes or prob_yes: what stands in front of the label, and the label's position."""
    if vocabulary.is_label(name):
        return "", vocabulary.code(name)
    for match in re.finditer(r"[\W_]|(?<=[^\W\d])(?=\d)", name):
        if vocabulary.is_label(name[match.end() :]):
            return key_of(name[: match.end()]), vocabulary.code(name[match.end() :])
    return None


def _columns_of_labels(
    table: Table, names: Sequence[str], file: File, task: Task, vocabulary: Probabilities
) -> list[int]:
    """The column of each label, or nothing if the table has no such set, or a named column has the answers."""
    named = key_of(file.label_column or ("" if file.is_run else file.format.label))
    sets: dict[str, dict[int, int]] = {}
    for column, name in enumerate(names):
        if key_of(name) == named and any(map(vocabulary.is_whole_answer, table.sample(column))):
            return []
        if found := label_in(name, vocabulary):
            prefix, code = found
            sets.setdefault(prefix, {})[code] = column
    whole = {prefix: own for prefix, own in sets.items() if len(own) == len(task.labels)}
    if file.is_run:
        whole = {prefix: own for prefix, own in whole.items() if GOLD_WORDS.isdisjoint(words_of(prefix))}
    picked = [own for own in whole.values() if named in (key_of(names[column]) for column in own.values())]
    found_sets = picked or list(whole.values())
    if len(found_sets) > 1:
        cause = "has several sets of columns that could be the probabilities"
        raise file.two_columns(table, cause, [names[own[0]] for own in found_sets])
    if not found_sets:
        return []
    return [found_sets[0][code] for code in range(len(task.labels))]


def _is_hard(table: Table, column: int, name: str, file: File, vocabulary: Probabilities) -> bool:
    """Whether a column that has no other use gives each item one label."""
    if file.hints.role_of(name) not in ("", "label", "gold"):
        return False
    cells = table.sample(column)
    return bool(cells) and all(map(vocabulary.is_label, cells))
