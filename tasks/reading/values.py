"""Turning columns of strings into ids, coded labels and scores, with a problem for the cells that will not turn."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sharedtask.tasks import limits
from sharedtask.tasks.errors import Problem, count, listing
from sharedtask.tasks.labels import MISSING, NUMBER, Labels, flag, fold
from sharedtask.tasks.reading.table import Table
from sharedtask.tasks.spans import Spans
from sharedtask.tasks.split import Array

READ_AS_MISSING = {"na", "n/a", "nan", "none", "null"}


@dataclass
class Values:
    """Reads a table's columns. For a gold file, no problem or note quotes a cell."""

    table: Table
    labels: Labels
    gold: bool
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def report(self, bad: Array, noun: str, rest: str, mend: str, column: int | None = None) -> None:
        """Record one problem for all the rows marked in `bad`."""
        if len(rows := np.flatnonzero(bad)):
            quoted = [] if self.gold or column is None else rows[:1000].tolist()
            examples = list(dict.fromkeys(self.table.columns[column or 0][row].strip() for row in quoted))
            cause = f"{count(len(rows), noun)} {rest}".strip()
            self.problems.append(Problem(cause, mend, self.table.name, self.table.lines[rows[:50]].tolist(), examples))

    def _each(self, column: int, read: Callable[[str], Any]) -> tuple[dict[str, Any], Array]:
        """`read` of each distinct cell, and which of them each row has."""
        cells, rows = Spans.of(self.table.columns[column]).distinct()
        return {cell: read(cell) for cell in cells}, rows

    def ids(self, column: int) -> Sequence[str]:
        cells = self.table.columns[column]
        if not len((spans := Spans.of(cells)).unusual):
            return spans
        ids = list(map(str.strip, cells))
        if not "".join(ids).isascii():
            ids = [unicodedata.normalize("NFC", value).strip("\ufeff\u200b ") for value in ids]
        if ids != cells:
            self.notes.append("trimmed the ids")
        if "" in ids:
            self.report(np.array([not value for value in ids]), "row", "without an id", "Give every row its id")
        if max(map(len, ids), default=0) > limits.ID_CHARACTERS:
            long = np.array([len(value) > limits.ID_CHARACTERS for value in ids])
            self.report(long, "id", f"over the limit of {limits.ID_CHARACTERS} characters", "Is this the id column?")
            ids = [value[: limits.ID_CHARACTERS] for value in ids]
        return ids

    def single_labels(self, column: int) -> Array:
        codes, rows = self._each(column, self.labels.code)
        labels = np.array(list(codes.values()), dtype=np.int16)[rows]
        respelled = {cell: code for cell, code in codes.items() if code != MISSING and cell != self.labels.names[code]}
        if respelled and not self.gold:
            pairs = (f"{cell!r} as {self.labels.names[code]}" for cell, code in sorted(respelled.items()))
            self.notes.append(f"read {listing(pairs)}")
        if MISSING in codes.values():
            blank = np.array([not cell.strip() for cell in codes])[rows]
            self.report(blank, "blank label", "", self._blank_mend())
            unknown = [cell for cell, code in codes.items() if code == MISSING and cell.strip()]
            self.report((labels == MISSING) & ~blank, *self._unknown(unknown, self.labels.names), column)
        return labels

    def label_sets(self, column: int) -> Array:
        codes, rows = self._each(column, self.labels.codes)
        sets = np.zeros((len(codes), len(self.labels.names) + 1), dtype=bool)  # MISSING marks the last column.
        for position, present in enumerate(codes.values()):
            sets[position, present] = True
        unknown = [cell for cell, present in codes.items() if MISSING in present]
        self.report(sets[rows, MISSING], *self._unknown(unknown, self.labels.names), column)
        return sets[rows, :-1]

    def flags(self, columns: list[int]) -> Array:
        result = np.zeros((len(self.table), len(columns)), dtype=bool)
        bad, unknown, first, respelled = np.zeros(len(self.table), dtype=bool), [], None, False
        for position, column in enumerate(columns):
            flags, rows = self._each(column, flag)
            result[:, position] = np.array([value is True for value in flags.values()], dtype=bool)[rows]
            respelled |= bool(flags.keys() - {"0", "1"})
            if None in flags.values():
                bad |= np.array([value is None for value in flags.values()])[rows]
                unknown += [cell for cell, value in flags.items() if value is None]
                first = column if first is None else first
        if respelled and not unknown:
            self.notes.append("read other spellings of the flags as 0 and 1")
        noun, rest, mend = self._unknown(unknown, ("0", "1"))
        if noun == "unknown label":
            noun, rest, mend = "row", "with a flag that is blank or not 0 or 1", "Write 0 or 1 for every label"
        self.report(bad, noun, rest, mend, first)
        return result

    def scores(self, columns: list[int]) -> Array:
        scores = np.array([_numbers(self.table.columns[column]) for column in columns], dtype=float).T
        self.report(~np.isfinite(scores).all(axis=1), "score", "that cannot be read as a number", "", columns[0])
        return scores

    def _blank_mend(self) -> str:
        lost = [name for name in self.labels.names if name.casefold() in READ_AS_MISSING]
        hint = f". pandas reads the label {listing(lost)} as missing unless keep_default_na=False"
        return "Give every item a label" + hint * bool(lost and not self.gold)

    def _unknown(self, cells: list[str], names: tuple[str, ...]) -> tuple[str, str, str]:
        """What to call cells that are not labels, and the mend."""
        folded = [fold(cell) for cell in cells[:200]]
        if folded and all(NUMBER.fullmatch(cell) for cell in folded):
            if any(not cell.lstrip("-").isdigit() for cell in folded):
                return "row", "with a probability or score where a label belongs", "Apply your threshold first"
            if not any(NUMBER.fullmatch(name) for name in names):
                example = ",".join(f"{cell}=LABEL" for cell in sorted(set(folded))[:4])
                option = "[aliases] in the task file" if self.gold else f"--map {example}"
                return (
                    "row",
                    "with a number where labels are names",
                    f"Say which is which with {option}; the labels are {listing(names, 20)}",
                )
        if self.gold:
            return "unknown label", "", "Correct the file or the task's labels. A header needs a column named label"
        return "unknown label", "", f"Use {listing(names, 20)}, or give --map THEIRS=OURS"


def _numbers(cells: Sequence[str]) -> list[float]:
    try:
        return list(map(float, cells))
    except ValueError:
        return [float(cell.replace(",", ".")) if NUMBER.fullmatch(cell.strip().lower()) else np.nan for cell in cells]
