"""Deciding which column holds what: by the header where it says, else by the declared order, else by content."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sharedtask.tasks.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.tasks.labels import MISSING, flag
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.header import is_comment
from sharedtask.tasks.reading.names import GOLD_WORDS, PREDICTION_WORDS, plain, role_of, same_name
from sharedtask.tasks.reading.table import Table


@dataclass
class Columns:
    """A table's columns with a name for each, and the state of the search through them.

    `gold` is true for a file of the organisers, whose cells no message may quote.
    """

    table: Table
    clues: Clues
    gold: bool
    names: list[str] = field(init=False)
    free: list[int] = field(init=False)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        filled = [n for n, column in enumerate(self.table.columns) if any(map(str.strip, column))]
        self.names = self.table.header or self._declared(filled)
        self.free = [n for n, name in enumerate(self.names) if n in filled or self.role(n) == "label"]

    def role(self, column: int) -> str:
        name = self.names[column]
        if self.clues.multilabel and self.clues.is_label(name) and not same_name(name, self.clues.layout.id or "id"):
            return "flag"
        return role_of(name, self.clues.layout) if name or self.table.header else ""

    def with_role(self, role: str) -> list[int]:
        return [column for column in self.free if self.role(column) == role]

    def named(self, name: str) -> list[int]:
        return [column for column in self.free if same_name(self.names[column], name)]

    def take(self, column: int) -> int:
        self.free.remove(column)
        return column

    def holds_labels(self, column: int) -> bool:
        """Whether most of a column's cells are labels, or lists of them."""
        sample = [cell for cell in self.table.sample(column) if not is_comment(cell) or self.clues.is_value(cell)]
        return 2 * sum(map(self.clues.names_labels, sample)) > len(sample)

    def holds_flags(self, column: int) -> bool:
        sample = self.table.sample(column)
        return 2 * sum(flag(cell) is not None for cell in sample) > len(sample)

    def counts_rows(self, column: int) -> bool:
        """Whether a column is just 0, 1, 2... or 1, 2, 3..., as pandas writes beside a table."""
        cells = [cell for cell in map(str.strip, self.table.columns[column]) if cell and not is_comment(cell)]
        first = int(cells[:1] == ["1"])
        return cells[-1:] == [str(len(cells) - 1 + first)] and cells == list(map(str, range(first, len(cells) + first)))

    def one_of(self, candidates: Sequence[int], what: str) -> int:
        """The single candidate. Copies of one column count as one."""
        first = self.table.columns[candidates[0]]
        if any(self.table.columns[column] != first for column in candidates[1:]):
            titles = [self.table.title(column) for column in candidates]
            option = "format.{} in the task file" if self.gold else "--{}-column"
            mend = "Keep one" + f", or name it with {option.format(what)}" * bool(self.table.header)
            cause = f"{len(candidates)} columns could each be the {what}"
            raise SharedTaskError(Problem(cause, mend, self.table.name, examples=titles))
        return self.take(candidates[0])

    def chosen(self, name: str) -> int:
        """The column that the user named."""
        if not (columns := self.named(name)):
            raise refuse(f"has no column {name!r}", suggest(name, filter(None, self.names)), self.table.name)
        return self.take(columns[0])

    def _declared(self, filled: list[int]) -> list[str]:
        """The task's own column names, for a table without a header whose content fits them."""
        layout, width = self.clues.layout, len(self.table.columns)
        orders = [layout.columns, layout.columns + layout.extra]
        if self.clues.multilabel and self.clues.labels:
            flags = self.clues.labels.names
            orders += [("id", *flags), flags, ("id", "label"), ("label",)]
        for columns in (list(range(width)), filled, filled[1:]):
            for order in orders:
                names = dict(zip(columns, order, strict=True)) if len(order) == len(columns) else {}
                if names and self._fits(names) and (len(columns) >= len(filled) or self._indexed(filled[0], names)):
                    return [names.get(column, "" if column not in filled else "index") for column in range(width)]
        if len(layout.columns) == width and not any(map(self.holds_labels, filled)):
            return list(layout.columns)
        return [""] * width

    def _fits(self, names: dict[int, str]) -> bool:
        return all(self._column_fits(column, name) for column, name in names.items())

    def _column_fits(self, column: int, name: str) -> bool:
        sample = self.table.sample(column)
        if self.clues.multilabel and self.clues.is_label(name):
            return self.holds_flags(column)
        is_labels = self.clues.labels is not None and role_of(name, self.clues.layout) == "label"
        return not (is_labels and sample) or self.holds_labels(column)

    def _indexed(self, first: int, names: dict[int, str]) -> bool:
        ids = [self.table.sample(column) for column, name in names.items() if role_of(name, self.clues.layout) == "id"]
        return self.counts_rows(first) and all(len(set(sample)) == len(sample) for sample in ids)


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


def id_column(columns: Columns, expected: Sequence[str] | None, chosen: str = "") -> int | None:
    """The column of ids. `expected` holds the gold's ids in their order, when a run is read."""
    if chosen:
        return columns.chosen(chosen)
    table, named = columns.table, columns.with_role("id")
    if len(named) == 1:
        return columns.take(named[0])
    unnamed = columns.with_role("") + columns.with_role("index")
    if expected is None:
        candidates = columns.named(columns.clues.layout.id) or columns.named("id") or _distinct(columns, named) or named
        if not candidates and columns.clues.layout.align == "id":
            candidates = _distinct(columns, [n for n in unnamed if not _is_bare_index(columns, n)])[:1]
    else:
        known = set(expected)
        matching = [n for n in named or unnamed if 2 * len(known.intersection(table.sample(n))) > len(table.sample(n))]
        # A row counter matches numeric ids by accident, unless the gold is in that very order.
        candidates = [
            n
            for n in matching
            if named
            or not _is_bare_index(columns, n)
            or list(filter(None, map(str.strip, table.columns[n]))) == expected
        ]
        if len(real := [n for n in candidates if not _is_bare_index(columns, n)]) == 1:
            candidates = real
        candidates = (
            candidates or named[:1] or _distinct(columns, [n for n in unnamed if not columns.counts_rows(n)])[:1]
        )
    if not candidates:
        return None
    column = columns.one_of(candidates, "id")
    if columns.role(column) != "id":
        columns.notes.append(f"took column {column + 1} for the ids")
    return column


def _is_bare_index(columns: Columns, column: int) -> bool:
    return columns.role(column) == "index" and columns.counts_rows(column)


def _distinct(columns: Columns, candidates: list[int]) -> list[int]:
    """The candidates that look like ids: no repeats, no spaces, and not fractions."""
    samples = {n: [cell for cell in columns.table.sample(n) if not is_comment(cell)] for n in candidates}
    return [
        column
        for column, sample in samples.items()
        if len(set(sample)) == len(sample) > 0
        and not any(" " in cell for cell in sample)
        and not any(cell.lstrip("-").startswith(("0.", "0,")) and cell != "0.0" for cell in sample)
    ]


def text_column(columns: Columns) -> int | None:
    """The column named as the text, else the longest one that holds sentences."""
    named = columns.named(columns.clues.layout.text) or columns.named("text") or columns.with_role("text")
    samples = {n: columns.table.sample(n) for n in columns.with_role("")}
    wordy = [n for n, sample in samples.items() if 2 * sum(" " in cell for cell in sample) > len(sample)]
    candidates = named or sorted(wordy, key=lambda n: -sum(map(len, samples[n])))
    return columns.take(candidates[0]) if candidates else None
