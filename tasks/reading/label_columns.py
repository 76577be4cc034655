"""Which columns hold the labels. A run that also carries a copy of the gold must never be scored on the copy."""

from sharedtask.tasks.errors import Problem, SharedTaskError
from sharedtask.tasks.labels import MISSING, fold
from sharedtask.tasks.reading.columns import Columns
from sharedtask.tasks.reading.names import GOLD_WORDS, is_prediction, plain, role_of

ALSO_INPUTS = {"target", "class", "category", "y"}
"""Names that a column of labels may have, but so may a topic or a stance's target."""


def label_column(columns: Columns, chosen: str = "") -> int | None:
    if chosen:
        return columns.chosen(chosen)
    if not (candidates := _gold_candidates(columns) if columns.gold else _run_candidates(columns)):
        return None
    candidates = sorted(dict.fromkeys(candidates), key=lambda column: not columns.holds_labels(column))
    column = columns.one_of([n for n in candidates if not _respells(columns, n, candidates[0])], "label")
    if columns.role(column) != "label":
        columns.notes.append(f"took column {column + 1} for the labels")
    return column


def official_columns(columns: Columns) -> list[int]:
    layout = columns.clues.layout
    declared = [name for name in layout.columns if role_of(name, layout) == "label"]
    return [column for name in [layout.label, *declared] for column in columns.named(name)]


def _holding_labels(columns: Columns, role: str) -> list[int]:
    return [column for column in columns.with_role(role) if columns.holds_labels(column)]


def _unnamed(columns: Columns) -> list[int]:
    """The columns of labels whose names say nothing. The first may be an index that happens to look like labels."""
    layout = columns.clues.layout
    found = _holding_labels(columns, "") + [n for n in _holding_labels(columns, "index") if n]
    return [column for column in found if columns.names[column] not in (*layout.columns, *layout.extra)]


def _gold_candidates(columns: Columns) -> list[int]:
    named = [n for n in _holding_labels(columns, "label") if not is_prediction(columns.names[n])]
    plainly = (official_columns(columns) + _holding_labels(columns, "gold")) or named
    if columns.clues.multilabel and plainly:  # A list of labels may have been spread over columns.
        plainly += _unnamed(columns) + named
    last = columns.with_role("label") or _holding_labels(columns, "score")
    return columns.named(columns.clues.layout.label) or plainly or _unnamed(columns) or last


def _run_candidates(columns: Columns) -> list[int]:
    """Whatever could be the predictions, in any coding."""
    by_name, official = columns.with_role("label"), official_columns(columns)
    named = [
        column
        for column in by_name
        if columns.holds_labels(column)
        or (columns.table.sample(column) and (column in official or plain(columns.names[column]) not in ALSO_INPUTS))
    ]
    if found := named + _unnamed(columns):
        return found + [column for column in columns.with_role("") if named and _holds_codes(columns, column)]
    others = columns.with_role("score") or columns.with_role("")
    return by_name or ([] if others else _holding_labels(columns, "gold"))


def _holds_codes(columns: Columns, column: int) -> bool:
    """Whether a column holds the labels' positions, as a classifier gives them."""
    values = {fold(cell).removeprefix("label_") for cell in columns.table.sample(column)}
    positions = map(str, range(len(columns.clues.labels.names) if columns.clues.labels else 0))
    return len(values) > 1 and values <= set(positions) and not columns.counts_rows(column)


def _respells(columns: Columns, column: int, labels: int) -> bool:
    """Whether a column such as label_id only gives the labels other names, one for one."""
    if column == labels or not plain(columns.names[column]).startswith(plain(columns.names[labels]) + "_"):
        return False
    pairs = set(zip(columns.table.columns[column], columns.table.columns[labels], strict=True))
    one_for_one = len(pairs) == len({one for one, _ in pairs}) == len({other for _, other in pairs})
    return one_for_one and not is_prediction(columns.names[column]) and not columns.holds_labels(column)


def flag_columns(columns: Columns) -> list[int] | None:
    """For each label of a multi-label task, its column of flags. None if the table has no such columns."""
    labels, name = columns.clues.labels, columns.table.name
    found = [column for column in range(len(columns.names)) if columns.role(column) == "flag"]
    if not found or labels is None:
        return None
    codes = [labels.code(columns.names[column]) for column in found]
    if absent := [label for code, label in enumerate(labels.names) if code not in codes]:
        raise SharedTaskError(Problem("has no column for some labels", "Add them", name, examples=absent))
    columns.free = [column for column in columns.free if column not in found]
    twice = [column for column, code in zip(found, codes, strict=True) if codes.count(code) > 1]
    if rivals := twice or ([] if columns.gold else _rivals_of_flags(columns, len(found))):
        titles = [columns.table.title(column) for column in rivals]
        raise SharedTaskError(Problem("has more columns that could be the labels", "Keep one set", name, (), titles))
    if columns.table.header is None:
        order = ", ".join(columns.names[column] for column in found)
        columns.notes.append(f"no header, so took the flags to be in the order {order}")
    return [found[codes.index(code)] for code in range(len(labels.names))]


def _rivals_of_flags(columns: Columns, size: int) -> list[int]:
    """A column of labels, a second set of flags, or one flag column whose name mentions a label."""
    words = {n: plain(columns.names[n]).split("_") for n in columns.with_role("") + columns.with_role("label")}
    others = [n for n in words if not GOLD_WORDS.intersection(words[n])]
    flags = [n for n in others if columns.holds_flags(n) and columns.names[n] not in columns.clues.layout.extra]
    labels = columns.clues.labels
    mention = [n for n in flags if labels and any(labels.code(word) != MISSING for word in words[n])]
    listed = [n for n in others if is_prediction(columns.names[n]) or (columns.role(n) and columns.holds_labels(n))]
    return listed or (flags if len(flags) >= size else mention)
