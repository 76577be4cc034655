"""Which column holds the ids."""

from sharedtask.core.errors import refuse
from sharedtask.reading.cells import is_comment
from sharedtask.reading.names import bare_name, key_of
from sharedtask.tasks.layouts.survey import Survey


def id_column(survey: Survey) -> int | None:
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
    values = [cell for cell in map(str.strip, survey.table.columns[column]) if cell]
    return len(set(values)) < len(values)


def _in_the_gold(survey: Survey) -> list[int]:
    declared = survey.expectation.format
    if columns := survey.named(declared.id):
        return columns
    named = [column for column in survey.with_role("id") if not is_foreign_key(survey, column)]
    if len(named) == 1:
        return named
    if named:
        return [column for column in survey.named("id") if column in named] or _id_like(survey, named) or named
    unnamed = survey.with_role("", "index") if declared.align == "id" else survey.with_role("index")
    counters = [column for column in unnamed if bare_name(survey.names[column]) in ("idx", "index")]
    others = [column for column in unnamed if not _is_bare_index(survey, column)]
    return _id_like(survey, others + counters)[:1]  # If it is the wrong one, no run's ids will match it.


def _in_a_run(survey: Survey) -> list[int]:
    """Where the names leave a choice, the column whose values are the split's ids."""
    named = survey.with_role("id")
    if len(named) == 1:
        return named
    if named:
        return _holding_known_ids(survey, named) or survey.named("id") or named[:1]
    unnamed = survey.with_role("", "index")
    matching = _holding_known_ids(survey, unnamed)
    real = [column for column in matching if not _is_bare_index(survey, column)]
    _refuse_shuffled_index(survey, real)
    if len(real) > 1 and survey.table.header is None and survey.counts_rows(real[0]):
        return real[1:]  # The first is an index.
    if real:
        return real
    in_order = [column for column in matching if _is_in_the_golds_order(survey, column)]
    return in_order or _id_like(survey, [column for column in unnamed if not survey.counts_rows(column)])[:1]


def _refuse_shuffled_index(survey: Survey, candidates: list[int]) -> None:
    """If the ids are 0, 1, 2... in another order, a shuffled index holds the same numbers whichever it is."""
    items = survey.expectation.items
    if items is None or items.numbered or [survey.roles[column] for column in candidates] != ["index"]:
        return
    places = list(map(str, range(len(items))))
    if (
        list(items.ids) != places
        and set(items.ids) == set(places)
        and not _is_in_the_golds_order(survey, candidates[0])
    ):
        cause = "has an index that could be the items' ids or their places in the test file"
        raise refuse(cause, "Add a column named id, with the items' ids", survey.table.name)


def _holding_known_ids(survey: Survey, candidates: list[int]) -> list[int]:
    items = survey.expectation.items
    if items is None or not candidates:
        return []
    known = set(items.ids)
    samples = {column: survey.table.sample(column) for column in candidates}
    return [column for column, sample in samples.items() if 2 * len(known.intersection(sample)) > len(sample)]


def _is_in_the_golds_order(survey: Survey, column: int) -> bool:
    """A row counter matches numeric ids by accident, unless the gold is in that very order."""
    items = survey.expectation.items
    values = [cell for cell in map(str.strip, survey.table.columns[column]) if cell]
    return items is not None and all(ours == theirs for ours, theirs in zip(values, items.ids, strict=False))


def _is_bare_index(survey: Survey, column: int) -> bool:
    return survey.roles[column] == "index" and survey.counts_rows(column)


def _id_like(survey: Survey, candidates: list[int]) -> list[int]:
    """The candidates with no repeats, no spaces and no fractions."""
    found = []
    for column in candidates:
        sample = [cell for cell in survey.table.sample(column) if not is_comment(cell)]
        is_distinct = len(set(sample)) == len(sample) > 0
        has_spaces = any(" " in cell for cell in sample)
        has_fractions = any(cell.lstrip("-").startswith(("0.", "0,")) and cell != "0.0" for cell in sample)
        if is_distinct and not has_spaces and not has_fractions:
            found.append(column)
    return found
