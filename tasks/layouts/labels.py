"""Which columns hold the labels."""

from sharedtask.core.errors import Problem, SharedTaskError, listing, refuse
from sharedtask.reading.names import ALSO_INPUTS, bare_name, is_prediction
from sharedtask.tasks.layouts.survey import Survey

LABELS_NAMED = 20


def label_column(survey: Survey) -> int | None:
    """The column of labels, or None if none holds them. Two that disagree are refused."""
    expectation = survey.expectation
    if expectation.reading.label_column:
        return survey.chosen(expectation.reading.label_column, "label")
    candidates = _in_a_run(survey) if expectation.is_run else _in_the_gold(survey)
    if not candidates:
        return None
    candidates = list(dict.fromkeys(candidates))
    holding = [column for column in candidates if survey.holds_labels(column)]
    not_holding = [column for column in candidates if column not in holding]
    first, *others = holding + not_holding
    rivals = [column for column in others if not respells(survey, column, first)]
    return survey.one_of([first, *rivals], "label")


def declared_labels(survey: Survey) -> list[int]:
    """The free columns whose names the task declares to be the label's."""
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
    spellings = {spelling for spelling, _ in pairs}
    spelled = {label for _, label in pairs}
    return len(pairs) == len(spellings) == len(spelled)


def _codes(survey: Survey, column: int) -> list[object]:
    """A column in a form in which two spellings of one label are equal. Lists are left as they are."""
    labels = survey.expectation.labels
    cells = survey.table.columns[column]
    if labels is None or labels.several:
        return list(cells)
    return list(map(labels.code, cells))


def _holding_labels(survey: Survey, *roles: str) -> list[int]:
    return [column for column in survey.with_role(*roles) if survey.holds_labels(column)]


def _unnamed(survey: Survey) -> list[int]:
    """The columns of labels whose names say nothing. The first may be an index that happens to look like labels."""
    later_indexes = [column for column in _holding_labels(survey, "index") if column > 0]
    return _holding_labels(survey, "") + later_indexes


def _in_the_gold(survey: Survey) -> list[int]:
    """The candidates in an organisers' file: by declaration, else by name, else by content."""
    if declared := survey.named(survey.expectation.format.label):
        return declared
    named = [column for column in _holding_labels(survey, "label") if not is_prediction(survey.names[column])]
    plainest = declared_labels(survey) + _holding_labels(survey, "gold")
    if not plainest:
        plainest = named
    if plainest and survey.expectation.hints.several:  # A list of labels may have been spread over columns.
        return plainest + _unnamed(survey) + named
    if plainest:
        return plainest
    if unnamed := _unnamed(survey):
        return unnamed
    return survey.with_role("label") or _holding_labels(survey, "score")


def _in_a_run(survey: Survey) -> list[int]:
    """Every column that holds labels, or whose name says that it is the prediction."""
    by_name = survey.with_role("label")
    declared = declared_labels(survey)
    named = []
    for column in by_name:
        is_explicit = column in declared or bare_name(survey.names[column]) not in ALSO_INPUTS
        is_filled_prediction = is_explicit and len(survey.table.sample(column)) > 0
        if is_filled_prediction or survey.holds_labels(column):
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
    left = survey.with_role("", "score") or list(scores)
    is_plausible = survey.expectation.kind.could_be_a_score or len(survey.table.columns) <= 2
    if len(left) == 1 and survey.expectation.is_run and is_plausible:
        return left[0]
    raise _no_label_column(survey)


def _no_label_column(survey: Survey) -> SharedTaskError:
    task = survey.expectation.task
    kind = survey.expectation.kind
    name = survey.expectation.format.label or "label"
    if not kind.classifies:
        remedy = f"It needs a column named {name}, holding {kind.answer} for each item"
        if kind.is_spread_over(task.labels):
            remedy = kind.unreadable().remedy
        return refuse("has no column of answers", remedy, survey.table.name, code="no-label-column")
    labels = listing(task.labels, LABELS_NAMED)
    wanted = "a column"
    if kind.flag_columns:
        wanted = f"a column for each of {labels}, or one"
    remedy = f"It needs {wanted} named {name}, holding the task's labels: {labels}"
    return refuse("has no column of labels", remedy, survey.table.name, code="no-label-column")


def flag_columns(survey: Survey) -> tuple[int, ...]:
    """For each label of a multi-label task, its column of flags; or nothing, if the table has no such columns."""
    labels = survey.expectation.labels
    found = survey.with_role("flag")
    if labels is None or not found:
        return ()
    by_label: dict[int, list[int]] = {code: [] for code in range(len(labels.names))}
    for column in found:
        by_label[labels.code(survey.names[column])].append(column)
    absent = []
    repeated = []
    for code, columns in by_label.items():
        if not columns:
            absent.append(labels.names[code])
        elif len(columns) > 1:
            repeated += survey.titles(columns)
    file = survey.table.name
    if absent:
        cause = "has no column for some labels"
        raise SharedTaskError(Problem(cause, "Add them", file, examples=absent, code="missing-flag-columns"))
    if repeated:
        cause = "has several columns for one label"
        raise SharedTaskError(Problem(cause, "Keep one each", file, examples=repeated, code="ambiguous-column"))
    return tuple(columns[0] for columns in by_label.values())
