"""Which column holds the ids."""

from collections.abc import Sequence

from sharedtask.core.errors import refuse
from sharedtask.reading.cells import is_comment
from sharedtask.reading.names import bare_name, key_of
from sharedtask.tasks.layouts.survey import Survey, has_repeats


def id_column(survey: Survey) -> int | None:
    """The column of ids, or None if the rows have none."""
    if chosen := survey.expectation.reading.id_column:
        return survey.chosen(chosen, "id")
    candidates = _in_a_run(survey) if survey.expectation.is_run else _in_the_gold(survey)
    if not candidates:
        return None
    return survey.one_of(candidates, "id")


def is_foreign_key(survey: Survey, column: int) -> bool:
    """Whether a column such as body_id repeats, in an organisers' file whose rows are paired by position."""
    expectation = survey.expectation
    name = survey.names[column]
    if expectation.is_run or expectation.format.align != "position":
        return False
    if bare_name(name) == "id" or key_of(name) == key_of(expectation.format.id):
        return False
    return has_repeats(_filled_cells(survey, column))


def _filled_cells(survey: Survey, column: int) -> list[str]:
    return [cell for cell in map(str.strip, survey.table.columns[column]) if cell]


def _in_the_gold(survey: Survey) -> list[int]:
    """The candidates in an organisers' file: by declaration, else by name, else by content."""
    if declared := survey.named(survey.expectation.format.id):
        return declared
    named = [column for column in survey.with_role("id") if not is_foreign_key(survey, column)]
    if not named:
        return _unnamed_in_the_gold(survey)
    if len(named) == 1:
        return named
    if called_id := [column for column in survey.named("id") if column in named]:
        return called_id
    return _id_like(survey, named) or named


def _unnamed_in_the_gold(survey: Survey) -> list[int]:
    if survey.expectation.format.align == "id":
        unnamed = survey.with_role("", "index")
    else:
        unnamed = survey.with_role("index")
    counters = [column for column in unnamed if bare_name(survey.names[column]) in ("idx", "index")]
    others = [column for column in unnamed if not _is_bare_index(survey, column)]
    return _id_like(survey, others + counters)[:1]  # If it is the wrong one, no run's ids will match it.


def _in_a_run(survey: Survey) -> list[int]:
    """Where the names leave a choice, the column whose values are the split's ids."""
    named = survey.with_role("id")
    if not named:
        return _unnamed_in_a_run(survey)
    if len(named) == 1:
        return named
    if matching := _holding_known_ids(survey, named):
        return matching
    return survey.named("id") or named[:1]


def _unnamed_in_a_run(survey: Survey) -> list[int]:
    unnamed = survey.with_role("", "index")
    matching = _holding_known_ids(survey, unnamed)
    real = [column for column in matching if not _is_bare_index(survey, column)]
    _refuse_shuffled_index(survey, real)
    are_several_untitled = len(real) > 1 and survey.table.header is None
    if are_several_untitled and survey.counts_rows(real[0]):
        return real[1:]  # The first is an index.
    if real:
        return real
    if in_order := [column for column in matching if _is_in_the_golds_order(survey, column)]:
        return in_order
    not_counters = [column for column in unnamed if not survey.counts_rows(column)]
    return _id_like(survey, not_counters)[:1]


def _refuse_shuffled_index(survey: Survey, candidates: list[int]) -> None:
    """If the ids are 0, 1, 2... in another order, a shuffled index holds the same numbers whichever it is."""
    items = survey.expectation.items
    if items is None or items.numbered:
        return
    if len(candidates) != 1 or survey.roles[candidates[0]] != "index":
        return
    places = list(map(str, range(len(items))))
    ids_are_shuffled_places = list(items.ids) != places and set(items.ids) == set(places)
    if ids_are_shuffled_places and not _is_in_the_golds_order(survey, candidates[0]):
        cause = "has an index that could be the items' ids or their places in the test file"
        raise refuse(cause, "Add a column named id, with the items' ids", survey.table.name, code="ambiguous-index")


def _holding_known_ids(survey: Survey, candidates: list[int]) -> list[int]:
    """The candidates whose cells are mostly different ids of the split."""
    items = survey.expectation.items
    if items is None or not candidates:
        return []
    known = set(items.ids)
    found = []
    for column in candidates:
        sample = survey.table.sample(column)
        if 2 * len(known.intersection(sample)) > len(sample):
            found.append(column)
    return found


def _is_in_the_golds_order(survey: Survey, column: int) -> bool:
    """A row counter matches numeric ids by accident, unless the gold is in that very order."""
    items = survey.expectation.items
    if items is None:
        return False
    return all(ours == theirs for ours, theirs in zip(_filled_cells(survey, column), items.ids, strict=False))


def _is_bare_index(survey: Survey, column: int) -> bool:
    """Whether the column is named as an index, and only counts the rows."""
    return survey.roles[column] == "index" and survey.counts_rows(column)


def _id_like(survey: Survey, candidates: list[int]) -> list[int]:
    """The candidates with no repeats, no spaces and no fractions."""
    return [column for column in candidates if _could_be_ids(survey.table.sample(column))]


def _could_be_ids(sample: Sequence[str]) -> bool:
    cells = [cell for cell in sample if not is_comment(cell)]
    if not cells or has_repeats(cells):
        return False
    return not any(" " in cell or _is_fraction(cell) for cell in cells)


def _is_fraction(cell: str) -> bool:
    """The id 0 is written 0.0 where a column of ids was read as floats."""
    return cell != "0.0" and cell.lstrip("-").startswith(("0.", "0,"))
