"""The tasks in the files of a whole competition: one for each column of labels, in each language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress

from sharedtask.core import limits
from sharedtask.core.errors import refuse, suggest
from sharedtask.core.wording import Worded, option
from sharedtask.organising.guessing.columns import Column
from sharedtask.organising.guessing.data_files import DataFile
from sharedtask.organising.guessing.divisions import is_group, part_column, split_column, values_by_split
from sharedtask.organising.guessing.kinds import recognised_columns
from sharedtask.organising.guessing.questions import InitOptions, Question, Subtask
from sharedtask.organising.guessing.splits import ReadFiles
from sharedtask.reading.cells import fold
from sharedtask.reading.names import bare_name, is_circumstance, is_prediction, words_of
from sharedtask.submissions.intake.languages import CODE_OF_NAME, LANGUAGE_NAMES
from sharedtask.submissions.intake.task_names import LETTER
from sharedtask.tasks.task import OnlyWhere

NAMED_AS_A_SUBTASK = re.compile(r"(label_)?(sub_?)?task_?(\d+[a-z]?|[a-z])(_label)?")
NAMING_WORDS = {"label", "labels", "gold", "task", "subtask", "sub"}
NO_LANGUAGE = "none"
PLACEHOLDERS = frozenset({"", "null", "na", "n/a", "nan", "-"})
NEARLY_THE_SAME = 0.9
"""How well a condition must explain a column's placeholders. Reading the gold then points out the exceptions."""


@dataclass(frozen=True)
class CompetitionOptions:
    """The options of `init` that divide its files among tasks. None and the empty string leave a matter open."""

    competition: bool | None = None
    language_column: str = ""
    not_applicable: Sequence[str] = ()


@dataclass(frozen=True)
class Planned:
    """One task: its files with only its rows, and its options."""

    name: str
    files: ReadFiles
    options: InitOptions
    languages: tuple[str, ...]
    only_where: OnlyWhere | None


def plan_competition(files: ReadFiles, options: InitOptions, asked: CompetitionOptions) -> list[Planned]:
    """The tasks that the files make. There are none if they are those of a single task."""
    has_a_language = asked.language_column.casefold() not in ("", NO_LANGUAGE)
    if asked.competition is False:
        if has_a_language:
            cause = option("language_column") + " makes a task for each language"
            remedy = "Leave out " + Worded("competition=False", "--single-task")
            raise refuse(cause, remedy, code="contradicting-options", usage=True)
        return []
    gold = files.labels["test"]
    columns = _subtask_columns(gold, options, asked)
    if len(columns) < 2 and not has_a_language and not asked.competition:
        return []
    if not gold.has_header:
        raise refuse("has no header", "Name its columns, to make a competition of it", gold.name, code="no-header")
    language = _language_column(gold, asked.language_column, columns)
    if language is None and len(columns) < 2:
        remedy = "Name each subtask's column with " + option("label_column") + ", or give " + option("language_column")
        raise refuse("makes only one task", remedy, gold.name, code="one-task-only")
    parts = part_column([column for column in gold.columns if column not in columns])
    plans: list[Planned] = []
    for code, where in _languages(gold, language).items():
        subtask = Subtask(where, part=parts.title if parts else "")
        plans += _plans(_narrowed(files, where), columns, code, replace(options, subtask=subtask), asked)
    limits.enforce(len(plans), limits.TASKS, "tasks", gold.name, "Check " + option("language_column"))
    return plans


def _subtask_columns(gold: DataFile, options: InitOptions, asked: CompetitionOptions) -> list[Column]:
    """Columns of 0 and 1 are the flags of one task, unless a competition is asked for."""
    columns = [column for column in map(gold.column_named, options.label_columns) if column]
    if len(columns) < len(options.label_columns):
        return []  # Guessing the one task will say which is not there.
    if not columns:
        columns = _named_as_subtasks(gold)
    if not columns and asked.competition and not asked.language_column:
        return _ask_for_subtasks(gold, options)
    are_flags = all(column.holds_flags and column.filled_share == 1 for column in columns)
    if are_flags and not asked.competition:
        return []
    return columns


def _named_as_subtasks(gold: DataFile) -> list[Column]:
    """Such as task_1 and task_2. So are label_x and label_y, unless they could be two annotators' or two spellings."""
    numbered = [column for column in gold.columns if NAMED_AS_A_SUBTASK.fullmatch(bare_name(column.name))]
    if len(numbered) > 1:
        return numbered
    if any(column.is_called_label for column in gold.columns):
        return []
    labels = [column for column in gold.columns if "label" in words_of(column.name) and not is_prediction(column.name)]
    labels = [column for column in labels if column.is_categorical]
    if len(labels) > 1 and all(_ask_different_things(one, other) for one, other in combinations(labels, 2)):
        return labels
    return []


def _ask_different_things(one: Column, other: Column) -> bool:
    is_one_for_one = len(set(zip(one.cells, other.cells, strict=True))) == len(set(one.cells)) == len(set(other.cells))
    shared = one.values.keys() & other.values.keys()
    return not is_one_for_one and len(shared) < min(len(one.values), len(other.values))


def _ask_for_subtasks(gold: DataFile, options: InitOptions) -> list[Column]:
    dividers = (split_column(gold.columns), part_column(gold.columns))
    candidates = [column for column in gold.columns if column.is_categorical or column in recognised_columns([column])]
    candidates = [column for column in candidates if column not in dividers and not _is_no_answer(column)]
    if len(candidates) < 2:
        return candidates
    advice = "Name each with " + option("label_column")
    titles = [column.as_choice for column in candidates]
    question = Question(
        gold.name, "several columns could be subtasks", titles, advice, several=True, code="ambiguous-column"
    )
    return [candidates[position] for position in options.ask(question)]


def _is_no_answer(column: Column) -> bool:
    return is_circumstance(column.name) or is_group(column) or is_prediction(column.name)


def _language_column(gold: DataFile, name: str, answers: Sequence[Column]) -> Column | None:
    if name.casefold() == NO_LANGUAGE:
        return None
    if not name:
        named = [
            column for column in gold.columns if bare_name(column.name) in LANGUAGE_NAMES and column not in answers
        ]
        return next((column for column in named if len(set(map(fold, column.values))) > 1), None)
    column = gold.column_named(name)
    if column is None:
        remedy = suggest(name, [each.title for each in gold.columns])
        raise refuse(f"has no column {name!r}", remedy, gold.name, code="missing-column", usage=True)
    return column


def _languages(gold: DataFile, column: Column | None) -> dict[str, dict[str, tuple[str, ...]]]:
    """For each language that has test items, what picks its rows. With no column, one without a name has them all."""
    if column is None:
        return {"": {}}
    if not all(column.cells):
        raise refuse(f"some rows have no {column.title}", "Fill it in", gold.name, code="blank-cell")
    divider = split_column([each for each in gold.columns if each is not column])
    cells = _in_the_test_split(column, divider)
    spellings: dict[str, list[str]] = {}
    for value in dict.fromkeys(cells):
        spellings.setdefault(_slug(value), []).append(value)
    return {code: {column.title: tuple(values)} for code, values in spellings.items()}


def _in_the_test_split(column: Column, divider: Column | None) -> Sequence[str]:
    """The column's cells in the test rows, if a column of splits sets any apart."""
    if divider is None:
        return column.cells
    of_test = values_by_split(divider).get("test", ())
    return [cell for cell, split in zip(column.cells, divider.cells, strict=True) if split in of_test] or column.cells


def _slug(text: str) -> str:
    return "_".join(re.findall(rf"(?:[\d_+]|{LETTER})+", text.casefold()))[:25] or "other"


def _narrowed(files: ReadFiles, where: dict[str, tuple[str, ...]]) -> ReadFiles:
    """Each file with only the rows that `where` picks. Texts without that column are picked by their ids later."""

    def narrow(data: DataFile) -> DataFile:
        for name, values in where.items():
            column = data.column_named(name)
            if column is None:
                raise refuse(f"has no column {name!r}", "Every file needs it", data.name, code="missing-column")
            wanted = set(map(fold, values))
            taken = {cell for cell in column.values if fold(cell) in wanted}
            data = data.take([row for row, cell in enumerate(column.cells) if cell in taken])
        return data

    labels = {name: narrow(data) for name, data in files.labels.items()}
    texts = {name: narrow(data) if all(map(data.column_named, where)) else data for name, data in files.texts.items()}
    return replace(files, labels=labels, texts=texts)


def _plans(
    files: ReadFiles,
    columns: Sequence[Column],
    language: str,
    options: InitOptions,
    asked: CompetitionOptions,
) -> Iterator[Planned]:
    """One language's tasks. A subtask that has no label among its test items is left out."""
    assert options.subtask is not None
    code = CODE_OF_NAME.get(language, language)
    languages = (code,) if re.fullmatch("[a-z]{2}", code) else ()
    if not columns:  # The one column of labels, or the flags, are found as for a single task.
        yield Planned(language, _with_rows(files, None), options, languages, None)
        return
    placeholders = PLACEHOLDERS | set(map(fold, asked.not_applicable))
    gold = files.labels["test"]
    own = [gold.columns[column.position] for column in columns]
    names = _names(own, language)
    divider = split_column([column for column in gold.columns if column not in own])
    for column in own:
        if all(fold(cell) in placeholders for cell in set(_in_the_test_split(column, divider))):
            continue
        subtask = replace(options.subtask, others=tuple(other.title for other in own if other is not column))
        own_options = replace(options, label_columns=[column.title], subtask=subtask)
        if condition := _condition(column, own, placeholders):
            other, label = condition
            applying = _with_rows(files, column.title, placeholders)
            yield Planned(names[column], applying, own_options, languages, OnlyWhere(names[other], label))
        else:
            yield Planned(names[column], _with_rows(files, column.title), own_options, languages, None)


def _names(columns: Sequence[Column], language: str) -> dict[Column, str]:
    """Such as en-a for the column task_a in English."""
    if len(columns) == 1:
        return {columns[0]: language}
    short = {column: _short_name(column) for column in columns}
    if len(set(short.values())) < len(short):
        short = {column: _slug(column.title) for column in columns}
    return {column: "-".join(filter(None, [language, name])) for column, name in short.items()}


def _short_name(column: Column) -> str:
    words = [
        re.sub(r"^(sub)?task(?=\d|[a-z]$)", "", word) for word in words_of(column.title) if word not in NAMING_WORDS
    ]
    name = _slug(" ".join(words) or column.title)
    return f"task{name}" if name[0].isdigit() else name


def _condition(column: Column, columns: Sequence[Column], placeholders: frozenset[str]) -> tuple[Column, str] | None:
    """The other subtask, and its label, that the items have for which this one is not a placeholder."""
    empty = {cell for cell in set(column.cells) if fold(cell) in placeholders}
    if not empty:
        return None
    is_filled = [cell not in empty for cell in column.cells]
    rarer = min(sum(is_filled), len(is_filled) - sum(is_filled))
    mistakes = {}
    for other in columns:
        if other is column or not other.is_categorical:
            continue
        label, _ = Counter(compress(other.cells, is_filled)).most_common(1)[0]
        if fold(label) not in placeholders:
            has_it = {cell for cell in other.values if fold(cell) == fold(label)}
            mistakes[other, label] = sum(
                (cell in has_it) != filled for cell, filled in zip(other.cells, is_filled, strict=True)
            )
    best = min(mistakes, key=mistakes.__getitem__, default=None)
    if best is None or mistakes[best] > (1 - NEARLY_THE_SAME) * rarer:
        return None
    return best


def _with_rows(files: ReadFiles, title: str | None, placeholders: frozenset[str] = frozenset()) -> ReadFiles:
    """The files that have labels in this column, less their rows with a placeholder. None stands for any column."""
    labels = {}
    for name, data in files.labels.items():
        column = data.column_named(title) if title else data.columns[0]
        if column is None or not column.values:
            continue
        empty = {cell for cell in set(column.cells) if fold(cell) in placeholders}
        if rows := [row for row, cell in enumerate(column.cells) if cell not in empty]:
            labels[name] = data.take(rows) if empty else data
    given = {name: files.given[name] for name in labels}
    return ReadFiles(given, labels, {name: data for name, data in files.texts.items() if name in labels})
