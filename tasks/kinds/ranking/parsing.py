"""Turning a table of queries into answers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from operator import itemgetter, lt

import numpy as np

from sharedtask.core.arrays import Array, objects
from sharedtask.core.wording import Note
from sharedtask.reading.cells import flag, is_number
from sharedtask.reading.columns import distinct_cells
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.cells import Complaint, Remarks
from sharedtask.tasks.kinds.pieces import in_use, ranges_in
from sharedtask.tasks.kinds.ranking.metrics import Scored
from sharedtask.tasks.kinds.ranking.reading import is_rank

HIGHEST_GRADE = 100
QUERIES_JUDGED = 20
AS_A_FLOAT = re.compile(r"\d{1,15}\.0")
SWAPPED = Complaint("ambiguous-ranks", "row", "whose rank and score seem to have changed places", "Change them back")
NO_CANDIDATE = Complaint("blank-id", "row", "without a candidate", "Give every row its candidate's id")
NO_SCORE = Complaint(
    "unreadable-score", "row", "with a score that is blank, NaN, infinite or no number", "Write a number"
)
NO_GRADE = Complaint(
    "unreadable-grade",
    "row",
    f"with a relevance that is not true, false or a whole number up to {HIGHEST_GRADE}",
    "If another column has it, name that with format.label in the task file",
)
REPEATED = Complaint("repeated-ids", "row", "with a candidate that its query has twice", "Keep one row each")
RANKS = Complaint(
    "ambiguous-ranks",
    "row",
    "with a number that counts up from the top of its query, and could be a rank or a score",
    "Add a header that calls the column rank or score",
)


def answers_in(table: Table, remarks: Remarks) -> Array | None:
    """A gold's candidates are sorted, so that the order of its rows changes nothing."""
    pieces = table.pieces
    assert pieces is not None and pieces.header is not None
    ranges = ranges_in(table)
    candidates = candidates_in(pieces)
    numbers = _numbers(pieces.columns[1]) if remarks.is_run else _grades(pieces.columns[1])
    is_used = in_use(table)
    is_blank = np.array([not candidate for candidate in candidates]) if "" in candidates else np.zeros_like(is_used)
    is_unread = ~np.isfinite(numbers)
    stands_for_nothing = is_blank & is_unread  # As the only row of a query for which nothing was found.
    problems = len(remarks.problems)
    of_pieces = remarks.about(pieces)
    of_pieces.complain(is_used & is_blank & ~stands_for_nothing, NO_CANDIDATE)
    of_pieces.complain(is_used & is_unread & ~stands_for_nothing, NO_SCORE if remarks.is_run else NO_GRADE, 1)
    if remarks.is_run and is_rank(pieces.header[1]):
        numbers = -numbers
    elif remarks.is_run and not pieces.header[1] and _count_up(numbers, ranges):
        of_pieces.complain(is_used, RANKS)
    elif remarks.is_run:
        _check_ranks(pieces, numbers, ranges[:QUERIES_JUDGED], remarks)

    scores = (numbers + 0.0).tolist()
    answers = [_answer(candidates[rows], scores[rows], is_run=remarks.is_run) for rows in ranges]
    is_repeated = np.zeros_like(is_used)
    for rows, (own, _) in zip(ranges, answers, strict=True):
        if len(set(own)) < len(own):
            times = Counter(own)
            is_repeated[rows] = [times[candidate] > 1 for candidate in candidates[rows]]
    of_pieces.complain(is_repeated, REPEATED, 0)
    return objects(answers) if len(remarks.problems) == problems else None


def _check_ranks(pieces: Table, scores: Array, ranges: list[slice], remarks: Remarks) -> None:
    """The scores decide. But they may have changed places with the ranks, or be distances."""
    lists = [(_numbers(list(pieces.columns[3][rows])), scores[rows]) for rows in ranges if rows.stop - rows.start > 1]
    if not lists or not all(np.isfinite(ranks).all() for ranks, _ in lists):
        return
    if any((ranks % 1).any() for ranks, _ in lists) and _count_up(scores, ranges):
        remarks.about(pieces).complain(np.ones(len(pieces), dtype=bool), SWAPPED)
        return
    at_odds = 0
    for ranks, own in lists:
        ranks_by_score = ranks[np.argsort(-own, kind="stable")]
        mostly_reversed = np.mean(np.diff(ranks_by_score) < 0) > 0.5
        only_ranks_order = np.ptp(own) == 0 and (np.diff(ranks) < 0).any()
        if mostly_reversed or only_ranks_order:
            at_odds += 1
    if 2 * at_odds > len(lists):
        text = "its ranks contradict its scores, and the highest score comes first. If they are distances, negate them"
        remarks.notes.append(Note(text, code="ranks-contradict-scores"))


def candidates_in(pieces: Table) -> list[str]:
    """The candidate of each row. 12.0 is 12, as pandas writes it."""
    candidates = list(map(str.strip, pieces.columns[0]))
    if all(AS_A_FLOAT.fullmatch(candidate) for candidate in candidates):
        return [candidate.removesuffix(".0") for candidate in candidates]
    return candidates


def _answer(candidates: list[str], scores: list[float], *, is_run: bool) -> Scored:
    if "" not in candidates and (is_run or all(map(lt, candidates, candidates[1:]))):
        return tuple(candidates), tuple(scores)
    pairs = list(compress(zip(candidates, scores, strict=True), candidates))
    if not is_run:
        pairs = sorted(dict.fromkeys(pairs), key=itemgetter(0))
    return tuple(map(itemgetter(0), pairs)), tuple(map(itemgetter(1), pairs))


def _numbers(cells: Sequence[str]) -> Array:
    if not any(cells):
        return np.full(len(cells), np.nan)
    try:
        return np.fromiter(map(float, cells), dtype=float, count=len(cells))
    except ValueError:
        return np.array([float(cell.replace(",", ".")) if is_number(cell) else np.nan for cell in cells])


def _grades(cells: Sequence[str]) -> Array:
    distinct, rows = distinct_cells(cells)
    flags = [flag(cell) for cell in distinct]
    grades = _numbers(
        [cell if is_set is None else str(int(is_set)) for cell, is_set in zip(distinct, flags, strict=True)]
    )
    grades[(grades != grades.round()) | (np.abs(grades) > HIGHEST_GRADE)] = np.nan
    of_each_row: Array = grades[rows]
    return of_each_row


def _count_up(numbers: Array, ranges: list[slice]) -> bool:
    """Whether every query's numbers are 1, 2, 3... or 0, 1, 2..., in any order but one that falls."""
    lists = [numbers[rows] for rows in ranges if rows.stop - rows.start > 1]
    are_places = all(own.min() in (0, 1) and (np.diff(np.sort(own)) == 1).all() for own in lists)
    return bool(lists) and are_places and not all((np.diff(own) < 0).all() for own in lists)
