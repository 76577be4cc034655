"""Which columns hold the labels."""

from sharedtask.tasks.errors import Problem, SharedTaskError
from sharedtask.tasks.labels import MISSING
from sharedtask.tasks.reading.columns import Columns
from sharedtask.tasks.reading.names import GOLD_WORDS, PREDICTION_WORDS, plain, role_of


def label_column(columns: Columns, chosen: str = "") -> int | None:
    """The column of labels. A run that also carries a copy of the gold must never be scored on the copy."""
    if chosen:
        return columns.chosen(chosen)
    layout = columns.clues.layout
    declared = [name for name in layout.columns if role_of(name, layout) == "label"]
    official = [column for name in [layout.label, *declared] for column in columns.named(name)]
    by_name = columns.with_role("label")
    truth = [column for column in columns.with_role("gold") if columns.holds_labels(column)]
    unnamed = [
        column
        for column in columns.with_role("")
        if columns.holds_labels(column) and columns.names[column] not in (*layout.columns, *layout.extra)
    ]
    if columns.gold:
        named = [column for column in by_name if columns.holds_labels(column) and not _is_prediction(columns, column)]
        candidates = columns.named(layout.label) or (official + truth) or named or unnamed or by_name
    else:
        named = [
            column
            for column in by_name
            if columns.holds_labels(column)
            or (columns.table.sample(column) and (column in official or _is_prediction(columns, column)))
        ]
        others = columns.with_role("score") or columns.with_role("")
        candidates = (named + unnamed) or by_name or (truth if not others else [])
    if not candidates:
        return None
    column = columns.one_of(list(dict.fromkeys(candidates)), "label")
    if columns.role(column) != "label":
        columns.notes.append(f"took column {column + 1} for the labels")
    return column


def _is_prediction(columns: Columns, column: int) -> bool:
    return bool(PREDICTION_WORDS.intersection(plain(columns.names[column]).split("_")))


def flag_columns(columns: Columns) -> list[int] | None:
    """For each label of a multi-label task, its column of flags. None if the table has no such columns."""
    labels, name = columns.clues.labels, columns.table.name
    found = [column for column in range(len(columns.names)) if columns.role(column) == "flag"]
    if not found or labels is None:
        return None
    codes = [labels.code(columns.names[column]) for column in found]
    if absent := [label for code, label in enumerate(labels.names) if code not in codes]:
        raise SharedTaskError(Problem("has no column for some labels", "Add them", name, examples=absent))
    rivals = [] if columns.gold else [column for column in columns.free if _rivals_flags(columns, column)]
    if len(codes) > len(labels.names) or rivals:
        titles = [
            columns.names[n] for n in rivals or [n for n, c in zip(found, codes, strict=True) if codes.count(c) > 1]
        ]
        raise SharedTaskError(Problem("has two columns that could each be a label", "Keep one", name, examples=titles))
    if columns.table.header is None:
        columns.notes.append(
            f"no header, so took the flags to be in the order {', '.join(columns.names[n] for n in found)}"
        )
    columns.free = [column for column in columns.free if column not in found]
    return [found[codes.index(code)] for code in range(len(labels.names))]


def _rivals_flags(columns: Columns, column: int) -> bool:
    words = plain(columns.names[column]).split("_")
    if columns.role(column) in ("flag", "score", "id") or GOLD_WORDS.intersection(words) or not columns.clues.labels:
        return False
    about_a_label = any(columns.clues.labels.code(word) != MISSING for word in words)
    return (about_a_label or columns.role(column) == "label") and (
        columns.holds_flags(column) or columns.holds_labels(column)
    )
