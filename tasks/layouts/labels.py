"""Which columns hold the labels."""

from sharedtask.core.errors import Problem, SharedTaskError, listing, refuse
from sharedtask.reading.names import ALSO_INPUTS, bare_name, is_prediction
from sharedtask.tasks.layouts.survey import Survey


def label_column(survey: Survey) -> int | None:
    expectation = survey.expectation
    if expectation.reading.label_column:
        return survey.chosen(expectation.reading.label_column, "label")
    candidates = _in_a_run(survey) if expectation.is_run else _in_the_gold(survey)
    if not candidates:
        return None
    candidates = sorted(dict.fromkeys(candidates), key=lambda column: not survey.holds_labels(column))
    first = candidates[0]
    rivals = [column for column in candidates[1:] if not respells(survey, column, first)]
    return survey.one_of([first, *rivals], "label")


def declared_labels(survey: Survey) -> list[int]:
    return [column for column in survey.with_role("label") if survey.expectation.is_declared(survey.names[column])]


def respells(survey: Survey, column: int, labels: int) -> bool:
    """Whether a column such as label_id only gives the labels other names, one for one, and so says the same."""
    if survey.expectation.hints.is_open:  # Where no answer recurs, any column of distinct cells is one for one.
        return survey.table.columns[column] == survey.table.columns[labels]
    if survey.holds_labels(column):
        return _codes(survey, column) == _codes(survey, labels)
    if is_prediction(survey.names[column]) or survey.is_constant(column):
        return False
    pairs = set(zip(survey.table.columns[column], survey.table.columns[labels], strict=True))
    return len(pairs) == len({one for one, _ in pairs}) == len({other for _, other in pairs})


def _codes(survey: Survey, column: int) -> list[object]:
    labels = survey.expectation.labels
    cells = survey.table.columns[column]
    if labels is None or labels.several:
        return list(cells)
    return list(map(labels.code, cells))


def _holding_labels(survey: Survey, *roles: str) -> list[int]:
    return [column for column in survey.with_role(*roles) if survey.holds_labels(column)]


def _unnamed(survey: Survey) -> list[int]:
    """The columns of labels whose names say nothing. The first may be an index that happens to look like labels."""
    return _holding_labels(survey, "") + [column for column in _holding_labels(survey, "index") if column > 0]


def _in_the_gold(survey: Survey) -> list[int]:
    if declared := survey.named(survey.expectation.format.label):
        return declared
    named = [column for column in _holding_labels(survey, "label") if not is_prediction(survey.names[column])]
    plainly = declared_labels(survey) + _holding_labels(survey, "gold") or named
    if plainly and survey.expectation.hints.several:  # A list of labels may have been spread over columns.
        return plainly + _unnamed(survey) + named
    return plainly or _unnamed(survey) or survey.with_role("label") or _holding_labels(survey, "score")


def _in_a_run(survey: Survey) -> list[int]:
    """Every column that holds labels, or whose name says that it is the prediction."""
    by_name = survey.with_role("label")
    declared = declared_labels(survey)
    named = []
    for column in by_name:
        is_explicit = column in declared or bare_name(survey.names[column]) not in ALSO_INPUTS
        if survey.holds_labels(column) or (is_explicit and survey.table.sample(column)):
            named.append(column)
    if found := named + _unnamed(survey):
        return found
    if by_name:
        return by_name
    if survey.with_role("score", ""):
        return []
    return _holding_labels(survey, "gold")


def last_resort(survey: Survey, scores: tuple[int, ...]) -> int:
    """With no column that holds labels, the one column left is read as labels, so that its values get explained."""
    task = survey.expectation.task
    left = survey.with_role("", "score") or list(scores)
    if len(left) == 1 and survey.expectation.is_run:
        return left[0]
    name = survey.expectation.format.label or "label"
    if not task.labels:
        remedy = f"It needs a column named {name}, holding {survey.expectation.kind.answer} for each item"
        raise refuse("has no column of answers", remedy, survey.table.name, code="no-label-column")
    wanted = (
        f"a column for each of {listing(task.labels, 20)}, or one"
        if survey.expectation.kind.flag_columns
        else "a column"
    )
    remedy = f"It needs {wanted} named {name}, holding the task's labels: {listing(task.labels, 20)}"
    raise refuse("has no column of labels", remedy, survey.table.name)


def flag_columns(survey: Survey) -> tuple[int, ...]:
    """For each label of a multi-label task, its column of flags; or nothing, if the table has no such columns."""
    labels = survey.expectation.labels
    found = survey.with_role("flag")
    if labels is None or not found:
        return ()
    by_label: dict[int, list[int]] = {code: [] for code in range(len(labels.names))}
    for column in found:
        by_label[labels.code(survey.names[column])].append(column)
    if absent := [labels.names[code] for code, columns in by_label.items() if not columns]:
        raise SharedTaskError(Problem("has no column for some labels", "Add them", survey.table.name, (), absent))
    if twice := [column for columns in by_label.values() if len(columns) > 1 for column in columns]:
        cause = "has several columns for one label"
        raise SharedTaskError(Problem(cause, "Keep one each", survey.table.name, (), survey.titles(twice)))
    return tuple(columns[0] for columns in by_label.values())
