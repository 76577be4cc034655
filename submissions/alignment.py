"""Pairing a run's rows with the gold's: by id wherever there are ids, and by position only where that is safe."""

from collections.abc import Sequence

import numpy as np

from sharedtask.core.wording import Note
from sharedtask.reading.cells import fold, is_number
from sharedtask.reading.ids import IdIndex
from sharedtask.reading.names import key_of
from sharedtask.submissions.numbering import by_number
from sharedtask.submissions.pairing import ASK_FOR_POSITION, Alignment, by_position, checked_by_texts, refused
from sharedtask.tasks.data.ordering import is_reordered_in_kit
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.layouts.roles import column_roles
from sharedtask.tasks.layouts.survey import counts_rows
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

IDS_AS_FLOATS = Note("read ids such as 12.0 as 12", code="ids-as-floats")


def align(task: Task, split: Split, records: Records, asked: str | None) -> Alignment:
    """Find each item's row in the run, or say why that cannot be done. `asked` is the user's `align`."""
    if _has_no_room_for_ids(records) and (split.numbered or records.texts):
        return by_position(split, records, noted=False)
    if split.numbered:
        return _with_numbered_gold(task, split, records, asked)
    if records.ids is None:
        return _without_ids(task, split, records, asked)
    return _with_ids(task, split, records, records.ids, asked)


def _has_no_room_for_ids(records: Records) -> bool:
    """Whether the run is in a form such as CoNLL, whose order is all that pairs it."""
    return bool(records.table.roles) and records.ids is None


def _is_positional(task: Task, asked: str | None) -> bool:
    """Whether the user, or else the task, says to pair rows by position."""
    rule = asked or task.format.align
    return rule == "position"


def _texts_can_confirm(split: Split, records: Records) -> bool:
    """Whether both have texts, by which a wrong pairing would be noticed."""
    if not split.texts or not records.texts:
        return False
    return records.texts_named


def _without_ids(task: Task, split: Split, records: Records, asked: str | None) -> Alignment:
    """The gold has ids, and the run has none."""
    if _is_positional(task, asked):
        return _in_the_golds_order(task, split, records, noted=task.format.align == "id")
    remedy = "Add an id column"
    if not is_reordered_in_kit(task, split):
        remedy += ". " + ASK_FOR_POSITION
    return refused(records, "has no ids, and this task joins on ids", remedy, code="no-ids")


def _with_ids(task: Task, split: Split, records: Records, ids: Sequence[str], asked: str | None) -> Alignment:
    """Both have ids. Asking for position overrides only ids that say nothing against it."""
    if asked == "position" and counts_rows(ids):
        return _in_the_golds_order(task, split, records, noted=True)
    joined = _by_id(task, split, records, ids)
    may_fall_back = asked == "position" and bool(joined.problems)
    if may_fall_back and _never_contradict(ids, split.ids):
        return _in_the_golds_order(task, split, records, noted=True)
    if not records.texts or not split.texts:
        return joined
    if _is_positional(task, asked):
        return checked_by_texts(split, records, joined)
    # Ids that only count the rows match by accident, after a shuffle or in another split.
    if counts_rows(ids) or counts_rows(split.ids):
        is_legible = not records.table.origin.encoding_guessed
        return checked_by_texts(split, records, joined, strictly=is_legible)
    return joined


def _with_numbered_gold(task: Task, split: Split, records: Records, asked: str | None) -> Alignment:
    """The gold has no ids, so the run's can only be row numbers, or a column that was copied from the gold file."""
    is_positional = _is_positional(task, asked)
    texts_can_confirm = _texts_can_confirm(split, records)
    if not is_positional and not texts_can_confirm:
        cause = "the gold file has no ids to join the run's rows on"
        return refused(records, cause, ASK_FOR_POSITION, code="no-gold-ids")
    if not records.ids:
        return by_position(split, records, noted=not is_positional)
    if namesake := _golds_column_named_like_the_ids(split, records):
        if list(records.ids) == namesake:
            return by_position(split, records, noted=False)
        either_counts_rows = counts_rows(records.ids) or counts_rows(namesake)
        if not either_counts_rows and not texts_can_confirm:
            return _with_ambiguous_ids(records)
    ids_are_positions = asked is None or "id" in column_roles(task, task.format)
    if ids_are_positions:
        return by_number(split, records, asked)
    return by_position(split, records, noted=True)


def _golds_column_named_like_the_ids(split: Split, records: Records) -> list[str]:
    """The cells of the gold's column that is called like the run's ids, and that the task does not use."""
    layout = records.layout
    if layout.id is None:
        return []
    cells = split.unused.get(key_of(layout.names[layout.id]), ())
    return [cell.strip() for cell in cells]


def _with_ambiguous_ids(records: Records) -> Alignment:
    cause = "its ids could be the numbers that the kit gives the rows, or the gold file's own column of that name"
    remedy = "Put the rows in the order of the test file, and remove the ids"
    return refused(records, cause, remedy, code="ambiguous-ids")


def _by_id(task: Task, split: Split, records: Records, ids: Sequence[str]) -> Alignment:
    rows = split.index.rows_in(IdIndex(ids))
    if rows is not None:
        return Alignment(rows)
    # Rounding cannot turn a set of numbers into itself, so numbers that match in full were written exactly.
    written = list(ids)
    ours = list(map(_whole_number, written))
    theirs = list(map(_whole_number, split.ids))
    row_of = {value: row for row, value in enumerate(ours)}
    has_one_row_each = len(row_of) == len(written) == len(split)
    if has_one_row_each and row_of.keys() == set(theirs):
        notes = [IDS_AS_FLOATS] if ours != written else []
        return Alignment(np.array([row_of[value] for value in theirs]), notes=notes)
    from sharedtask.submissions.mismatch import id_problems

    return Alignment(problems=id_problems(task, split, records, _in_the_golds_spelling(split, written, ours)))


def _whole_number(value: str) -> str:
    """12 for 12.0 or 1.2e1, if a float holds it exactly. Any other id is left as it is."""
    if "." in value and is_number(value):
        return fold(value)
    return value


def _in_the_golds_spelling(split: Split, written: list[str], whole_numbers: list[str]) -> list[str]:
    """The ids with 12 for 12.0 wherever the gold has it so, which keeps those out of the list of wrong ones."""
    if whole_numbers == written:
        return written
    known = set(split.ids)
    ids = []
    for value, whole in zip(written, whole_numbers, strict=True):
        if whole in known and value not in known:
            ids.append(whole)
        else:
            ids.append(value)
    return ids


def _never_contradict(ids: Sequence[str], gold: Sequence[str]) -> bool:
    """Whether every id that the gold knows is on the gold's own row."""
    known = set(gold)
    return all(ours == theirs or ours not in known for ours, theirs in zip(ids, gold, strict=False))


def _in_the_golds_order(task: Task, split: Split, records: Records, *, noted: bool) -> Alignment:
    """By position, for a gold that has ids. Its kit may list the items in another order."""
    if not _texts_can_confirm(split, records) and is_reordered_in_kit(task, split):
        cause = "its rows could be in the order of the gold file or of the kit, and the two differ"
        return refused(records, cause, "Give each row the id of its item", code="ambiguous-order")
    return by_position(split, records, noted=noted)
