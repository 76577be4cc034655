"""Writing rankings, and the lists of candidates that participants get."""

from collections.abc import Sequence
from typing import Any

from sharedtask.core.arrays import Array
from sharedtask.reading.names import bare_name
from sharedtask.tasks.kinds.files import Columns
from sharedtask.tasks.kinds.ranking.metrics import Scored, in_rank_order
from sharedtask.tasks.kinds.ranking.reading import CANDIDATE_NAMES, QUERY_NAMES, is_rank
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

NOTHING_FOUND = "none"
"""TREC's form has no way to list a query without a candidate, so it gets one that nobody judged."""


def _ranks(answer: Scored, ties: str) -> list[int]:
    rank_of = {candidate: rank for rank, candidate in enumerate(in_rank_order(answer, ties), 1)}
    return [rank_of[candidate] for candidate in answer[0]]


def run_columns(task: Task, form: Format, items: Split, answers: Array) -> Columns:
    """Every column of the form, with a row for each candidate in the run's own order, which decides its ties."""
    rows: list[tuple[Any, ...]] = []
    for query, answer in zip(items.ids, answers, strict=True):
        own = zip(*answer, _ranks(answer, task.scoring.ties), strict=True)
        rows += [(query, *row) for row in own] or [(query, "", "", "")]
    queries, candidates, scores, ranks = zip(*rows, strict=True)
    query_name = task.group if task.group in form.columns else _first_among(form.columns, QUERY_NAMES)
    columns: Columns = {name: [form.filler] * len(rows) for name in form.columns}
    columns[query_name] = queries
    columns[form.id or _first_among(form.columns, CANDIDATE_NAMES)] = candidates
    columns[form.label or _first_among(form.columns, ("label", "score"))] = scores
    return columns | {name: ranks for name in form.columns if is_rank(name)}


def _first_among(columns: Sequence[str], names: Sequence[str]) -> str:
    return next((column for name in names for column in columns if bare_name(column) == name), "")


def trec_text(task: Task, items: Split, answers: Array) -> str:
    """A TREC run."""
    lines = []
    for query, answer in zip(items.ids, answers, strict=True):
        rows = list(zip(*answer, _ranks(answer, task.scoring.ties), strict=True)) or [(NOTHING_FOUND, 0.0, 1)]
        lines += [f"{query} Q0 {candidate} {rank} {score!r} run\n" for candidate, score, rank in rows]
    return "".join(lines)


def candidate_columns(task: Task, by_query: Columns, items: Split) -> Columns:
    """A split with a row for each candidate that is listed or judged, or else for each query."""
    about_queries = {task.group or "query": items.ids}
    about_queries |= {
        "context" if name == "text" else name: cells for name, cells in by_query.items() if name not in ("id", "label")
    }
    if items.candidates is None and items.labels is None:
        return about_queries
    grades = [{}] * len(items) if items.labels is None else [dict(zip(*answer, strict=True)) for answer in items.labels]
    texts = items.candidates or [dict.fromkeys(own, "") or {"": ""} for own in grades]
    rows = [(row, candidate) for row, own in enumerate(texts) for candidate in own]
    columns: Columns = {name: [cells[row] for row, _ in rows] for name, cells in about_queries.items()}
    columns["id"] = [candidate for _, candidate in rows]
    if any(texts[row][candidate] for row, candidate in rows):
        columns["text"] = [texts[row][candidate] for row, candidate in rows]
    if items.labels is not None:
        columns["relevance"] = [int(grades[row].get(candidate, 0)) if candidate else "" for row, candidate in rows]
    return columns
