"""Working out a layout where no declared form fits: by the header, else by a declared order, else by content."""

from sharedtask.reading.names import best_text, is_circumstance, key_of
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.ids import id_column
from sharedtask.tasks.layouts.labels import flag_columns, label_column, last_resort
from sharedtask.tasks.layouts.layout import Layout
from sharedtask.tasks.layouts.orders import headerless_survey
from sharedtask.tasks.layouts.rivals import refuse_rivals, refuse_unread_labels, unexplained_columns
from sharedtask.tasks.layouts.roles import role_in
from sharedtask.tasks.layouts.scores import score_columns
from sharedtask.tasks.layouts.survey import Survey


def sniff_layout(table: Table, expectation: Expectation) -> Layout:
    """Each step takes its columns from those that the steps before it left."""
    survey = _survey(table, expectation)
    flags = flag_columns(survey) if _wants_flags(survey) else ()
    survey = survey.without(*flags)
    scores = score_columns(survey) if expectation.takes_scores else ()
    survey = survey.without(*scores)
    needs_label = expectation.labels is not None and not flags
    label = label_column(survey) if needs_label else None
    survey = survey.without(label)
    text = _text_column(survey)
    item = id_column(survey.without(text))
    survey = survey.without(item)
    if needs_label and label is None and not expectation.needs_scores:
        label, text = _label_of_last_resort(survey, scores, text)
        survey = survey.without(label)
    if expectation.labels is None and len(table.columns) == 1 and survey.roles[0] != "id":
        item, text = None, 0

    answers = flags if label is None else (label,)
    unexplained = []
    if expectation.is_run and not answers and scores:
        refuse_unread_labels(survey, unexplained_columns(survey, ()))
    elif expectation.is_run and answers and not expectation.reading.label_column:
        unexplained = unexplained_columns(survey, answers)
        refuse_rivals(survey, answers, unexplained)
        unexplained += [column for column in scores if column != label]
    notes = _guesses(survey, {"label": label, "score": scores[0] if len(scores) == 1 else None, "id": item})
    return Layout(survey.names, survey.roles, item, label, flags, scores, text, tuple(unexplained), notes=notes)


def _survey(table: Table, expectation: Expectation) -> Survey:
    if table.header is None or _only_numbers_flags(table.header, expectation):
        return headerless_survey(table, expectation)
    names = _names(table.header, expectation)
    roles = [_role(table, column, name, expectation) for column, name in enumerate(names)]
    free = [column for column, role in enumerate(roles) if role in ("label", "flag") or table.is_filled(column)]
    return Survey(table, expectation, names, tuple(roles), tuple(free))


def _only_numbers_flags(header: tuple[str, ...], expectation: Expectation) -> bool:
    """Whether it is pandas' 0, 1, 2... above flags whose order is declared."""
    labels = expectation.labels
    if labels is None or not labels.flag_order or labels.is_label("0"):
        return False
    return list(filter(None, header)) == list(map(str, range(len(labels.names))))


def _names(header: tuple[str, ...], expectation: Expectation) -> tuple[str, ...]:
    """The header, with the label's own name for each column of the set of flags that the user chose."""
    labels = expectation.labels
    if labels is None or not labels.several:
        return header
    chosen = key_of(expectation.reading.label_column)
    keys = list(map(key_of, header))
    for label in labels.names:
        before, found, after = chosen.partition(key_of(label))
        wanted = {before + key_of(name) + after: name for name in labels.names}
        if found and (before or after) and wanted.keys() <= set(keys):
            others = ["" if labels.is_label(name) else name for name in header]
            return tuple(wanted.get(key, other) for key, other in zip(keys, others, strict=True))
    return header


def _role(table: Table, column: int, name: str, expectation: Expectation) -> str:
    hints = expectation.hints
    if not name.strip() and not expectation.is_run and expectation.is_declared(table.title(column)):
        name = table.title(column)
    declared = hints.roles.get(key_of(name), "")
    if hints.several and hints.is_label(name) and declared not in ("id", "label", "text"):
        return "flag"
    return role_in(expectation.kind, hints.role_of(name))


def _wants_flags(survey: Survey) -> bool:
    """Naming any one column of flags chooses them all. A declared column of lists comes before them."""
    expectation = survey.expectation
    if chosen := expectation.reading.label_column:
        return any(survey.roles[column] == "flag" for column in survey.named(chosen))
    if not expectation.is_run and survey.named(expectation.format.label):
        return False
    return expectation.hints.several


def _text_column(survey: Survey) -> int | None:
    """The column named as the text, else the longest one that holds sentences."""
    if declared := survey.named(survey.expectation.format.text):
        return declared[0]
    named = {survey.names[column]: column for column in reversed(survey.with_role("text"))}
    declared_names = [name for name in named if survey.expectation.is_declared(name)]
    if named:
        return named[best_text(sorted(declared_names or named, key=named.__getitem__))[0]]
    wordy = [column for column in survey.with_role("") if survey.is_wordy(column)]
    wordy = [column for column in wordy if not is_circumstance(survey.names[column])]
    return max(wordy, key=lambda column: sum(map(len, survey.table.sample(column))), default=None)


def _label_of_last_resort(survey: Survey, scores: tuple[int, ...], text: int | None) -> tuple[int, int | None]:
    """The label and the text. Labels of several words, such as "not hateful", may have been taken for texts."""
    others = survey.without(text)
    if text is not None and not survey.roles[text] and not others.with_role("", "score") and not scores:
        return last_resort(survey, scores), None
    return last_resort(others, scores), text


def _guesses(survey: Survey, columns: dict[str, int | None]) -> tuple[str, ...]:
    """A note for each column that was told by its content."""
    return tuple(
        f"took column {column + 1} for the {role}s"
        for role, column in columns.items()
        if column is not None and survey.roles[column] != role
    )
