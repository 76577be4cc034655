"""Files with a row for each candidate, TREC's among them. They become a table of queries."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse, suggest
from sharedtask.reading.cells import are_fractions, flag, is_comment, is_number, is_sentence, is_whole
from sharedtask.reading.columns import cells_at, distinct_cells, rows_with, unusual_rows
from sharedtask.reading.forms import Dialect
from sharedtask.reading.grid import cut, first_lines
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import bare_name, is_prediction, key_of, title_of, usual_role
from sharedtask.reading.reader import OwnForms
from sharedtask.reading.shape import Shape
from sharedtask.reading.table import Origin, Table, Written, table_of
from sharedtask.tasks.kinds.files import File
from sharedtask.tasks.kinds.pieces import facts_wanted, for_each_item, gathered
from sharedtask.tasks.task import Task

QUERY_NAMES = ("query_id", "qid", "queryid", "q_id", "topic_id", "question_id", "questionid", "query", "topic", "group")
DOCUMENT_NAMES = ("docno", "doc_id", "docid", "document_id", "corpus_id", "candidate_id", "passage_id", "pid")
CANDIDATE_NAMES = (*DOCUMENT_NAMES, "answer_id", "sentence_id", "sentenceid", "id", "doc", "candidate", "document")
GRADE_NAMES = ("relevance", "rel", "relevant", "grade", "judgment", "judgement", "label", "gold")
QUERY_TEXT_NAMES = ("context", "query_text", "question", "query", "topic", "title")
TEXT_NAMES = ("text", "passage", "sentence", "answer", "document", "candidate", "doc", "comment")
TREC_COLUMNS = {4: ("query", "iteration", "id", "relevance"), 6: ("query", "iteration", "id", "rank", "score", "run")}
MOST_ITERATIONS = 12


def is_rank(name: str) -> bool:
    """Whether a column is named for a place, in which the lowest is the best."""
    return bare_name(name) in ("rank", "position")


class RankingForms(OwnForms):
    """TREC's files, and JSON that has each query's candidates inside it."""

    def __init__(self, file: File) -> None:
        self._file = file

    def of_text(self, name: str, text: str) -> Table | None:
        rows = [line.split() for line in first_lines(text).split("\n") if line.strip() and not is_comment(line)]
        if not rows or not self._is_trec(rows):
            return None
        grid = cut(text, Dialect(" ", quoting=False), name, is_number)
        table = table_of(name, grid, Shape(None, 0, len(rows[0])), Hints())
        return replace(table, header=TREC_COLUMNS[len(rows[0])], origin=Origin("trec"))

    def _is_trec(self, rows: list[list[str]]) -> bool:
        width = len(rows[0])
        if width not in TREC_COLUMNS:
            return False
        rows = [row for row in rows if len(row) == width]
        seconds = {row[1].upper() for row in rows}
        if seconds == {"Q0"}:
            return True
        form = self._file.format
        if form.type != "trec" and not form.header and len(form.columns) == width:
            return False
        has_other_candidates = len({row[2] for row in rows}) > len(seconds) or len(rows) == 1
        return all(map(is_number, seconds)) and len(seconds) <= MOST_ITERATIONS and has_other_candidates

    def reshaped(self, value: Any) -> Any:
        if _is_keyed_by_query(value):
            return [row for query, inner in value.items() for row in self._rows({"query_id": query}, inner)]
        if not isinstance(value, list) or not value or not all(isinstance(record, Mapping) for record in value):
            return value
        fields = [key for key, inner in value[0].items() if isinstance(inner, Mapping | list)]
        fields = [key for key in fields if self._file.hints.role_of(key) == "label"] or fields
        if len(fields) != 1:
            return value
        return [row for record in value for row in self._rows_of_record(record, fields[0])]

    def _rows_of_record(self, record: Mapping[str, Any], field: str) -> list[dict[str, Any]]:
        about = {"query_id" if key == "id" else key: inner for key, inner in record.items() if key != field}
        return self._rows(about, record.get(field))

    def _rows(self, about: dict[str, Any], candidates: Any) -> list[dict[str, Any]]:
        """A bare list is in rank order in a run, and has the relevant ones in a gold."""
        answer = "score" if self._file.is_run else "relevance"
        if not isinstance(candidates, Mapping | list | tuple):
            return [about | {"id": "(null)", answer: None}]
        if not candidates:
            return [about | {"id": "", answer: ""}]
        if isinstance(candidates, Mapping):
            return [about | {"id": key, answer: value} for key, value in candidates.items()]
        if all(isinstance(each, Mapping) for each in candidates):
            return [about | dict(each) for each in candidates]
        if all(isinstance(each, list | tuple) and len(each) == 2 for each in candidates):
            return [about | {"id": key, answer: value} for key, value in candidates]
        return [about | {"id": key, answer: -place if self._file.is_run else 1} for place, key in enumerate(candidates)]


def _is_keyed_by_query(value: Any) -> bool:
    if not isinstance(value, Mapping) or not value:
        return False
    has_columns = any(bare_name(str(key)) in (*QUERY_NAMES, "data") for key in value)
    return not has_columns and all(isinstance(inner, Mapping | list | tuple) for inner in value.values())


class Places(NamedTuple):
    """The columns of a table of candidates. A list of queries has no `candidate`."""

    names: Sequence[str]
    query: int
    candidate: int | None
    answer: int | None
    text: int | None
    query_text: int | None


def places_in(table: Table, file: File, task: Task) -> Places:
    """By the declared names, or else by the usual ones."""
    names = _names(table, file)
    form = file.format
    free = {column: name for column, name in enumerate(names) if key_of(name) not in map(key_of, form.ignore)}

    def take(*wanted: str) -> int | None:
        for each in filter(None, wanted):
            for column, name in free.items():
                if bare_name(each) == bare_name(title_of(name, column)):
                    del free[column]
                    return column
        return None

    wordy = {column: name for column, name in free.items() if _holds(table, column, lambda cell: " " in cell)}
    if any(bare_name(name) in QUERY_NAMES for column, name in free.items() if column not in wordy):
        free = {column: name for column, name in free.items() if column not in wordy}  # Such as query, beside qid.
    query = take(form.group, task.group, *QUERY_NAMES)
    free |= {column: name for column, name in wordy.items() if column != query}
    if query is None and not file.has_answers:
        query = take("id")
    candidate = take(file.id_column or form.id, *CANDIDATE_NAMES)
    if query is None or (candidate is None and file.has_answers):
        lacking = "queries" if query is None else "candidates"
        remedy = (
            f"It needs the columns {task.group or 'query'}, {form.id or 'id'} and {form.label or 'score'}, or TREC's"
        )
        raise refuse(f"has no column of {lacking}", remedy, table.name, code="missing-column")
    answer = _answer_column(table, free, file) if file.has_answers else None
    free.pop(-1 if answer is None else answer, None)
    if candidate is None:
        return Places(names, query, None, None, None, take(form.context, form.text, "text", *QUERY_TEXT_NAMES))
    query_text = take(form.context, *QUERY_TEXT_NAMES)
    return Places(names, query, candidate, answer, take(form.text, *TEXT_NAMES), query_text)


def _names(table: Table, file: File) -> Sequence[str]:
    width = len(table.columns)
    if table.header is not None:
        return table.header
    declared = file.format.columns
    if len(declared) == width and file.format.type != "trec":
        return declared
    if width == 2 and not file.has_answers and any(map(is_sentence, table.sample(1))):
        return "query", "text"
    return ["query", "id", *[""] * width][:width]


def _answer_column(table: Table, free: dict[int, str], file: File) -> int:
    """The one column that can be the scores, or the relevance. A name settles it only where no rival has one."""
    titles = {column: title_of(name, column) for column, name in free.items()}
    if file.label_column:
        for column, title in titles.items():
            if key_of(file.label_column) in (key_of(title), title_of("", column)):
                return column
        remedy = suggest(file.label_column, titles.values())
        raise refuse(f"has no column {file.label_column!r}", remedy, table.name, code="missing-column")
    declared = [column for column, title in titles.items() if key_of(title) in (key_of(file.format.label), "label")]
    found = _scores(table, free, declared, file) if file.is_run else _grades(table, free, declared, file)
    if len(found) == 1:
        return found[0]
    what = "score" if file.is_run else "relevance"
    if not found:
        remedy = f"It needs a column named {file.format.label or what}, with a number for each candidate"
        raise refuse(f"has no column of {what}", remedy, table.name, code="no-label-column")
    cause = f"{len(found)} columns could each be the {what}"
    raise file.two_columns(table, cause, [titles[column] for column in found])


def _holds(table: Table, column: int, test: Callable[[str], bool]) -> bool:
    cells = table.sample(column)
    return 2 * sum(map(test, cells)) > len(cells)


def _scores(table: Table, free: dict[int, str], declared: list[int], file: File) -> list[int]:
    numeric = [column for column in free if _holds(table, column, is_number)]
    is_official = list(map(key_of, _names(table, file))) == list(map(key_of, file.format.columns))
    official = [column for column in declared if key_of(free[column]) == key_of(file.format.label or "label")]
    if is_official and official:
        return official
    named = [column for column, name in free.items() if usual_role(name) == "score" or is_prediction(name)]
    named += [column for column in free if column not in named and (column in declared or _is_grade_name(free[column]))]
    named = [column for column in named if column in numeric] or named
    if named and all(_is_grade_name(free[column]) for column in named):  # It may be the gold's, beside the real ones.
        return named + [column for column in numeric if column not in named and usual_role(free[column]) != "index"]
    ranks = [column for column in numeric if is_rank(free[column])]
    unnamed = [column for column, name in free.items() if not name and table.header is None]
    fractions = [column for column in unnamed if are_fractions(table.sample(column))]
    return named or ranks or fractions or [column for column in unnamed if column in numeric] or unnamed


def _is_grade_name(name: str) -> bool:
    return bare_name(name) in GRADE_NAMES[:-1]


def _is_grade(cell: str) -> bool:
    return is_whole(cell) or flag(cell) is not None


def _grades(table: Table, free: dict[int, str], declared: list[int], file: File) -> list[int]:
    """A gold file that has the columns of a run has its relevance in the one of true and false."""
    graded = [column for column in free if not is_rank(free[column]) and all(map(_is_grade, table.sample(column)))]
    words = [column for column in graded if _holds(table, column, str.isalpha)]
    named = [column for column, name in free.items() if bare_name(name) in GRADE_NAMES]
    scores = [column for column, name in free.items() if usual_role(name) == "score"]
    unnamed = [column for column, name in free.items() if not name and table.header is None]
    own = [column for column in declared if key_of(free[column]) == key_of(file.format.label)] or declared
    for columns in (own, named, words, scores, unnamed):
        if sound := [column for column in columns if column in graded]:
            return sound
    return own or named or scores or unnamed


def queries_of(table: Table, file: File, task: Task) -> Table:
    """A row for each query, in the order of the file. Its pieces have a candidate, its answer, text and rank."""
    places = places_in(table, file, task)
    table = _without_other_rows(table, places)
    order, starts = _by_query(table.columns[places.query])

    def column(place: int | None) -> Sequence[str]:
        return [""] * len(table) if place is None else cells_at(table.columns[place], order)

    answer_name = "" if places.answer is None else places.names[places.answer]
    is_unnamed = table.header is None and (file.format.header or not answer_name)
    header = ("" if places.candidate is None else "id", "" if is_unnamed else answer_name or "score", "text", "rank")
    rank = next((place for place, name in enumerate(places.names) if is_rank(name) and place != places.answer), None)
    origin = table.origin._replace(written=Written(table.header is not None, tuple(places.names)))
    cells = [column(places.candidate), column(places.answer), column(places.text), column(rank)]
    pieces = replace(table, header=header, columns=cells, lines=table.lines[order], origin=origin)
    queries = column(places.query)
    ids = [queries[start].strip() for start in starts]
    columns: dict[str, Sequence[str]] = {"id": ids}
    if places.query_text is not None and not file.is_run:
        columns["text"] = for_each_item(pieces, places.names[places.query_text], column(places.query_text), starts)
    keys = list(map(key_of, places.names))
    for wanted in facts_wanted(task, file):
        if wanted == key_of(task.group):
            columns.setdefault(wanted, ids)
        elif wanted in keys:
            columns[wanted] = for_each_item(pieces, wanted, column(keys.index(wanted)), starts)
    return gathered(pieces, starts, columns)


def _without_other_rows(table: Table, places: Places) -> Table:
    """Blank rows, comments and repeated headers."""
    queries = table.columns[places.query]
    odd = unusual_rows(queries).tolist()
    rows = [row for row in odd if table.is_blank(row) or is_comment(table.columns[0][row])]
    if table.header is not None and table.origin.type == "delimited":
        rows += [row for row in rows_with(queries, table.header[places.query]) if tuple(table.row(row)) == table.header]
    if len(rows) == len(table):
        raise refuse("has no rows", file=table.name, code="no-rows")
    return table.without(rows)


def _by_query(cells: Sequence[str]) -> tuple[Array, list[int]]:
    """The rows with each query's together, and where each query starts among them."""
    distinct, numbers = distinct_cells(cells)
    _, trimmed = distinct_cells([cell.strip() for cell in distinct])
    _, firsts, numbers = np.unique(trimmed[numbers], return_index=True, return_inverse=True)
    order = np.argsort(firsts[numbers], kind="stable")
    return order, np.flatnonzero(np.diff(numbers[order], prepend=-1)).tolist()
