"""Working out a layout where no declared form fits: by the header, else by a declared order, else by content."""

from collections.abc import Sequence

from sharedtask.core.wording import Note
from sharedtask.reading.names import best_text, is_circumstance, key_of
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.ids import id_column
from sharedtask.tasks.layouts.labels import flag_columns, label_column, last_resort
from sharedtask.tasks.layouts.layout import Layout
from sharedtask.tasks.layouts.orders import headerless_survey
from sharedtask.tasks.layouts.rivals import (
    refuse_doubtful_answers,
    refuse_rivals,
    refuse_unread_labels,
    unexplained_columns,
)
from sharedtask.tasks.layouts.roles import role_in
from sharedtask.tasks.layouts.scores import score_columns
from sharedtask.tasks.layouts.survey import Survey


def sniff_layout(table: Table, expectation: Expectation) -> Layout:
    """The layout that names and contents suggest, with a note on each guess. A run with two readings is refused."""
    layout, rest = _assign_columns(_survey(table, expectation))
    if expectation.is_run:
        layout = layout._replace(unexplained=_check_the_rest(rest, layout))
    return layout._replace(notes=_guesses(layout))


def _assign_columns(survey: Survey) -> tuple[Layout, Survey]:
    """The layout, and the columns left over. Each step takes its own from those that the steps before it left."""
    expectation = survey.expectation
    flags = flag_columns(survey) if _wants_flags(survey) else ()
    survey = survey.without(*flags)

    scores = score_columns(survey)
    survey = survey.without(*scores)

    needs_label = expectation.labels is not None and not flags
    label = label_column(survey) if needs_label else None
    survey = survey.without(label)

    text = _text_column(survey)
    item = id_column(survey.without(text))
    survey = survey.without(item)

    lacks_label = needs_label and label is None
    if lacks_label and not expectation.needs_scores:
        label, text = _label_of_last_resort(survey, scores, text)
        survey = survey.without(label)
    if _is_bare_texts(survey):
        item = None
        text = 0
    return Layout(survey.names, survey.roles, id=item, label=label, flags=flags, scores=scores, text=text), survey


def _is_bare_texts(survey: Survey) -> bool:
    """The only column of a file without labels is its texts, whatever they look like, unless it is named as ids."""
    if survey.expectation.labels is not None:
        return False
    return len(survey.table.columns) == 1 and survey.roles[0] != "id"


def _check_the_rest(rest: Survey, layout: Layout) -> tuple[int, ...]:
    """Refuse a run whose other columns could be its answers. Returns those left to be compared with the gold."""
    if not layout.answers:
        if layout.scores:
            refuse_unread_labels(rest, unexplained_columns(rest, ()))
        return ()
    if rest.expectation.reading.label_column:
        return ()
    unexplained = unexplained_columns(rest, layout.answers)
    refuse_rivals(rest, layout.answers, unexplained)
    if rest.expectation.hints.is_open:
        refuse_doubtful_answers(rest, layout.answers[0], unexplained)
    scores = [column for column in layout.scores if column != layout.label]
    return (*unexplained, *scores)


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
    if labels is None or not labels.flag_order:
        return False
    if labels.is_label("0"):
        return False
    numbers = [str(number) for number in range(len(labels.names))]
    return [name for name in header if name] == numbers


def _names(header: tuple[str, ...], expectation: Expectation) -> tuple[str, ...]:
    """The header, with the label's own name for each column of the set of flags that the user chose."""
    labels = expectation.labels
    if labels is None or not labels.several:
        return header
    chosen = _chosen_flags(header, expectation.reading.label_column, labels.names)
    if not chosen:
        return header
    names = []
    for name in header:
        if key_of(name) in chosen:
            names.append(chosen[key_of(name)])
        elif labels.is_label(name):
            names.append("")  # It is of the set that was not chosen.
        else:
            names.append(name)
    return tuple(names)


def _chosen_flags(header: tuple[str, ...], chosen: str, labels: Sequence[str]) -> dict[str, str]:
    """The label of each column that is named as the chosen one is, such as pred_LABEL, if every label has one."""
    keys = set(map(key_of, header))
    for label in labels:
        before, found, after = key_of(chosen).partition(key_of(label))
        has_affix = bool(before or after)
        if not found or not has_affix:
            continue
        label_by_key = {before + key_of(name) + after: name for name in labels}
        if keys.issuperset(label_by_key):
            return label_by_key
    return {}


def _role(table: Table, column: int, name: str, expectation: Expectation) -> str:
    """What a column's name says it is. A task file may call a nameless one of its own by a title such as column3."""
    hints = expectation.hints
    answers_to_title = not name.strip() and not expectation.is_run
    if answers_to_title and expectation.is_declared(table.title(column)):
        name = table.title(column)
    is_named_as_flag = hints.several and hints.is_label(name)
    if is_named_as_flag and hints.roles.get(key_of(name)) not in ("id", "label", "text"):
        return "flag"
    return role_in(expectation.kind, name, hints.role_of(name))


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
    if named := survey.with_role("text"):
        return _best_named_text(survey, named)
    wordy = [column for column in survey.with_role("") if survey.is_wordy(column)]
    wordy = [column for column in wordy if not is_circumstance(survey.names[column])]
    return max(wordy, key=lambda column: sum(map(len, survey.table.sample(column))), default=None)


def _best_named_text(survey: Survey, columns: list[int]) -> int:
    """The column with the likeliest name for a text. A name that the task declares comes before any other."""
    first_by_name: dict[str, int] = {}
    for column in columns:
        first_by_name.setdefault(survey.names[column], column)
    names = list(first_by_name)
    declared = [name for name in names if survey.expectation.is_declared(name)]
    best = best_text(declared or names)[0]
    return first_by_name[best]


def _label_of_last_resort(survey: Survey, scores: tuple[int, ...], text: int | None) -> tuple[int, int | None]:
    """The label and the text. Labels of several words, such as "not hateful", may have been taken for texts."""
    others = survey.without(text)
    text_was_guessed = text is not None and not survey.roles[text]
    nothing_else_left = not others.with_role("", "score") and not scores
    if text_was_guessed and nothing_else_left:
        return last_resort(survey, scores), None
    return last_resort(others, scores), text


def _guesses(layout: Layout) -> tuple[Note, ...]:
    """A note for each column that was told by its content."""
    score = layout.scores[0] if len(layout.scores) == 1 else None
    notes = []
    for role, column in [("label", layout.label), ("score", score), ("id", layout.id)]:
        if column is not None and layout.roles[column] != role:
            notes.append(Note(f"took column {column + 1} for the {role}s", code="guessed-column"))
    return tuple(notes)
