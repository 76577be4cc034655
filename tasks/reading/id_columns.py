"""Which column holds the ids."""

from collections.abc import Sequence

from sharedtask.tasks.reading.columns import Columns
from sharedtask.tasks.reading.header import is_comment
from sharedtask.tasks.reading.names import plain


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
        unnamed = unnamed if columns.clues.layout.align == "id" else columns.with_role("index")
        named_index = [n for n in unnamed if plain(columns.names[n]) in ("idx", "index")]
        candidates = (
            candidates or _distinct(columns, [n for n in unnamed if not _is_bare_index(columns, n)] + named_index)[:1]
        )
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
