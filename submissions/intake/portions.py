"""Each task's portion of a file that answers several: its own column, and the rows of its own items."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import SharedTaskError
from sharedtask.reading.cells import flag, fold, is_number
from sharedtask.reading.columns import distinct_cells
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import PREDICTION_WORDS, USUAL, bare_name, key_of, usual_role, words_of
from sharedtask.reading.reader import Source, read_table
from sharedtask.reading.table import Table
from sharedtask.submissions.intake.item_owners import ItemOwners
from sharedtask.submissions.intake.languages import LANGUAGE_NAMES
from sharedtask.submissions.intake.task_names import TaskNames
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.survey import mostly
from sharedtask.tasks.task import Task

ANSWER_WORDS = PREDICTION_WORDS | USUAL["label"] | {"", "task", "subtask"}
"""Beside a task's name in a header, these say that the column holds its answers."""


class Portion(NamedTuple):
    """`columns` are the places in the file of the table's columns, and `own` those that are named for the task."""

    table: Table
    columns: tuple[int, ...]
    own: frozenset[int]
    is_whole: bool


class _Heading(NamedTuple):
    """The tasks that a column is named for, and its role for them: label, score or flag."""

    tasks: Sequence[str] = ()
    role: str = ""


_Languages = dict[int, tuple[list[set[str]], Array]]
"""For each column of languages: the tasks of each of its values, and which value each row has."""


class _AnyAnswer:
    """The answers of all the tasks, by which a header is told from a row."""

    several = False
    lists = False

    def __init__(self, tasks: Sequence[Task]) -> None:
        unlike = {(task.kind, task.labels, *task.aliases): task for task in tasks}
        self._vocabularies = [kind_of(task).vocabulary() for task in unlike.values()]
        self.names = tuple(label for task in tasks if kind_of(task).classifies for label in task.labels)

    def is_label(self, cell: str) -> bool:
        return any(vocabulary.is_label(cell) for vocabulary in self._vocabularies)

    def is_answer(self, cell: str) -> bool:
        return any(vocabulary.is_answer(cell) for vocabulary in self._vocabularies)


class Cutter:
    """Cuts the files of one competition."""

    def __init__(self, finders: Mapping[str, SplitFinder], names: TaskNames) -> None:
        self._tasks = {name: finder.task for name, finder in finders.items()}
        self._names = names
        self._headings = cache(self._headings_of)
        tasks = list(self._tasks.values())
        roles = {key_of(_label_name(task)): "label" for task in tasks}
        roles |= {key_of(task.format.id): "id" for task in tasks if task.format.id}
        known = {bare_name(name) for task in tasks for name in [task.name, *task.format.columns]}
        self._hints = Hints(
            roles=roles, names=known, vocabulary=_AnyAnswer(tasks), rows=0, encoding=tasks[0].format.encoding
        )
        self._items = ItemOwners(finders, self._hints)

    def portions(self, source: Source) -> dict[str, Portion | None]:
        """The portion of each task that the file has answers for. A file that is no table has none.

        A task whose own files are no tables gets None, for the whole file, unless columns are named for tasks.
        """
        try:
            table = read_table(source, self._hints, "run")
        except SharedTaskError:
            return {}
        headings = self._headings(table.header or ("",) * len(table.columns))
        rows = self._items.rows_of_each(table)
        languages = self._languages(table)
        portions: dict[str, Portion | None] = {}
        names_tasks = any(heading.tasks for heading in headings)
        for name, task in self._tasks.items():
            if kind_of(task).own_type and not names_tasks:
                portions[name] = None
                continue
            portion = self._portion(task, table, headings, rows.get(name), languages)
            if portion is not None:
                portions[name] = portion
        return portions

    def others_named_by(self, table: Table, column: int, task: str) -> Sequence[str]:
        """The tasks that a column is named for, unless this one is among them."""
        if table.header is None:
            return ()
        tasks = self._headings(table.header)[column].tasks
        return () if task in tasks else tasks

    def names_others(self, table: Table, task: str) -> bool:
        """Whether any column is named for other tasks."""
        return any(self.others_named_by(table, column, task) for column in range(len(table.columns)))

    def _portion(
        self, task: Task, table: Table, headings: Sequence[_Heading], rows: Array | None, languages: _Languages
    ) -> Portion | None:
        columns = self._columns(task, table, headings)
        is_own_row = _in_its_rows(task, table, languages)
        if rows is not None:
            is_own_row &= rows
        if columns is None or not is_own_row.any():
            return None
        columns = [column for column in columns if column not in languages]
        own = frozenset(column for column in columns if task.name in headings[column].tasks)
        header = _renamed(task, table, headings, columns)
        cut = replace(table, header=header, columns=[table.columns[column] for column in columns])
        cut = cut.only(is_own_row)
        if own and not any(cut.is_filled(columns.index(column)) for column in own):
            return None  # The team left this task out.
        is_whole = header == table.header and len(cut) == len(table)
        return Portion(cut, tuple(columns), own, is_whole)

    def _columns(self, task: Task, table: Table, headings: Sequence[_Heading]) -> list[int] | None:
        """All but other tasks' columns. None if answers are named for their tasks, and none is this one's."""
        columns = [column for column, heading in enumerate(headings) if not heading.tasks or task.name in heading.tasks]
        if not any(heading.tasks for heading in headings):
            return columns
        titles = [key_of(title) for title in table.header or ()]
        if not any(task.name in heading.tasks for heading in headings):
            has_a_column = key_of(_label_name(task)) in titles or self._has_a_misnamed_column(task, table, headings)
            return columns if has_a_column else None
        of_others = {key_of(_label_name(other)) for other in self._tasks.values()} - {key_of(_label_name(task))}
        return [column for column in columns if headings[column].tasks or titles[column] not in of_others]

    def _has_a_misnamed_column(self, task: Task, table: Table, headings: Sequence[_Heading]) -> bool:
        """Whether a column that is named for no task holds this one's labels, which are words that it alone has."""
        served = {name for heading in headings for name in heading.tasks}
        taken = {fold(label) for name in served for label in self._tasks[name].labels}
        own = {fold(label) for label in task.labels if not is_number(label) and flag(label) is None} - taken
        for column, title in enumerate(table.header or ()):
            is_free = not headings[column].tasks and self._hints.role_of(title) in ("", "label")
            if is_free and mostly(lambda cell: fold(cell) in own, table.sample(column)):
                return True
        return False

    def _headings_of(self, header: tuple[str, ...]) -> list[_Heading]:
        titles = set(map(key_of, header))
        flags = defaultdict(list)
        for task in self._tasks.values():
            own = set(map(key_of, kind_of(task).flag_columns))
            if own <= titles:
                for title in own:
                    flags[title].append(task.name)
        return [
            _Heading(flags[key_of(title)], "flag") if key_of(title) in flags else self._heading(title)
            for title in header
        ]

    def _heading(self, title: str) -> _Heading:
        """By the name that tasks declare for their answers, unless it is a usual one; or else by a task's own name."""
        if bare_name(title) in USUAL["label"] | USUAL["id"] | {""} or self._hints.roles.get(key_of(title)) == "id":
            return _Heading()
        declaring = [name for name, task in self._tasks.items() if bare_name(_label_name(task)) == bare_name(title)]
        if declaring and bare_name(title) not in USUAL["score"]:
            return _Heading(declaring, "label")
        for mention in self._names.all_in(title):
            words = set(words_of(mention.rest))
            if words <= ANSWER_WORDS:
                return _Heading(self._names.tasks_of(mention.task), "label")
            if words <= ANSWER_WORDS | USUAL["score"]:
                return _Heading(self._names.tasks_of(mention.task), "score")
        return self._by_declared_name(title)

    def _by_declared_name(self, title: str) -> _Heading:
        """As pred_offensive is, where tasks call their answers offensive."""
        words = set(words_of(title)) - ANSWER_WORDS
        tasks = [name for name, task in self._tasks.items() if set(words_of(_label_name(task))) - ANSWER_WORDS == words]
        if not words or not tasks or words <= USUAL["score"]:
            return _Heading()
        return _Heading(tasks, "label")

    def _languages(self, table: Table) -> _Languages:
        """The columns called lang or language whose every value, as a code or a name, stands for some of the tasks."""
        languages = {}
        for column, title in enumerate(table.header or ()):
            if bare_name(title) in LANGUAGE_NAMES:
                cells, cell_of_row = distinct_cells(table.columns[column])
                tasks = [
                    set(self._names.tasks_of(self._names.spelled_by(cell.strip())))
                    for cell in cells[: len(self._tasks) + 1]
                ]
                if len(tasks) == len(cells) and all(tasks):
                    languages[column] = tasks, cell_of_row
        return languages


def _label_name(task: Task) -> str:
    """What the official form calls the column of answers."""
    if task.format.label:
        return task.format.label
    return next((name for name in task.format.columns if usual_role(name) == "label"), "label")


def _in_its_rows(task: Task, table: Table, languages: _Languages) -> Array:
    """The rows that some split of the task takes, by columns such as the language."""
    is_taken = np.ones(len(table), dtype=bool)
    for column, title in enumerate(table.header or ()):
        wanted = set(map(fold, task.values_taken(title)))
        if column in languages:
            tasks, cell_of_row = languages[column]
            is_taken &= np.array([task.name in own for own in tasks])[cell_of_row]
        elif wanted:
            cells, cell_of_row = distinct_cells(table.columns[column])
            is_taken &= np.array([fold(cell) in wanted for cell in cells])[cell_of_row]
    return is_taken


def _renamed(task: Task, table: Table, headings: Sequence[_Heading], columns: list[int]) -> tuple[str, ...] | None:
    """The header, with official names for the task's own columns. Two of one role keep theirs, and are asked about."""
    if table.header is None:
        return None
    kind = kind_of(task)
    official = {"label": _label_name(task), "score": _label_name(task)}
    if kind.score_columns:
        official["score"] = task.format.score or "score"
    header = {column: table.header[column] for column in columns}
    for role, name in official.items():
        own = [column for column in columns if headings[column].role == role]
        if len(own) == 1 and key_of(name) not in map(key_of, header.values()):
            header[own[0]] = name
    return tuple(header.values())
