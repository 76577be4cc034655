"""Tables from Python objects, whether a caller gave them or they were read from JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from sharedtask.core import limits
from sharedtask.core.errors import refuse
from sharedtask.reading.cells import NULL, is_exact_integer
from sharedtask.reading.grid import grid_of
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import bare_name
from sharedtask.reading.sniffer import Sniffer
from sharedtask.reading.table import Table, table_of

LISTS = (list, tuple, set, frozenset, np.ndarray)
PANDAS_MISSING = ("NAType", "NaTType")
"""The types of pandas' missing values, by name, so that pandas is never imported."""
PANDAS_KEYS = {"schema", "columns", "index"}
"""What pandas writes beside "data" in JSON."""
ROLES_WITHOUT_LISTS = ("id", "text", "context", "group")
ROWS_JUDGED = 50
MOST_WRAPPER_KEYS = 9
Column = tuple[Any, Sequence[Any]]
"""A column's title and its values."""
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class JsonCell(str):
    """A cell that was a list or an object, and no text that looks like one."""

    __slots__ = ()


def cell(value: Any) -> str:
    """A value as a cell's text. A list or an object becomes JSON, so that its items stay apart whatever they hold."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ in PANDAS_MISSING:
        return ""
    if isinstance(value, float | np.floating):
        return _float_text(float(value))
    if _is_nested(value):
        return JsonCell(_as_json(_as_texts(value)))
    return str(value)


def _is_nested(value: Any) -> bool:
    return isinstance(value, (*LISTS, dict)) and not _is_scalar_array(value)


def _as_texts(value: Any) -> Any:
    """Lists and objects with every value inside them as a cell."""
    if isinstance(value, str):
        return value
    if value is None:
        return NULL
    if isinstance(value, dict):
        return {cell(key): _as_texts(inner) for key, inner in value.items()}
    if _is_nested(value):
        return list(map(_as_texts, value))
    return cell(value)


def _cells_with_nulls(values: Iterable[Any], null: str) -> list[str]:
    """Each value as a cell, or `null` for None."""
    cells = []
    for value in values:
        if value is None:
            cells.append(null)
        else:
            cells.append(cell(value))
    return cells


def _is_scalar_array(value: Any) -> bool:
    """An array of no dimensions claims to be iterable, and is not."""
    return bool(getattr(value, "ndim", 1) == 0)


def _float_text(value: float) -> str:
    """A float too large to be exact keeps its exponent, so that a rounded id is recognised."""
    if np.isnan(value):
        return ""
    if is_exact_integer(value):
        return str(int(value))
    return repr(value)


def object_table(name: str, value: Any, hints: Hints) -> Table:
    """A DataFrame, a Series, a dict of ids or of columns, or a sequence of records or of labels."""
    if hasattr(value, "iloc"):
        return _columns(name, _frame_columns(value), hints)
    if isinstance(value, Mapping):
        return _mapping(name, value, hints)
    if not _is_series_of_items(value):
        cause = f"a {type(value).__name__} is not a table"
        raise refuse(cause, "Give a path, DataFrame, Series, dict or list", name, code="not-a-table")
    if hasattr(value, "tolist"):  # An array, whose items this makes Python's own types.
        items = value.tolist()
    else:
        items = list(value)
    if _are_all(items, Mapping):
        return _columns(name, _record_columns(name, items), hints)
    if _are_all(items, (list, tuple)) and not _are_answers(items, hints):
        null = NULL if hints.lists else ""
        grid = grid_of((line, _cells(row, null)) for line, row in enumerate(items, 1))
        return table_of(name, grid, Sniffer().shape(grid, hints), hints)
    return _columns(name, [("label", items)], hints)


def _is_series_of_items(value: Any) -> bool:
    """A string is iterable but is one value, and a set has no order to match the items by."""
    if isinstance(value, str | bytes | set):
        return False
    return isinstance(value, Iterable) and not _is_scalar_array(value)


def _are_all(values: Iterable[Any], kind: type | tuple[type, ...]) -> bool:
    """False for no values. Each type is tested once, since an abstract one is slow to test for."""
    types = set(map(type, values))
    return bool(types) and all(issubclass(each, kind) for each in types)


def _are_answers(rows: Sequence[Sequence[Any]], hints: Hints) -> bool:
    """Whether each list is one item's answer, and not a row of cells."""
    return hints.lists and all(hints.is_answer(cell(row)) for row in rows[:ROWS_JUDGED])


def _frame_columns(frame: Any) -> list[Column]:
    """The levels of the index of a DataFrame or a Series, and then its values."""
    columns: list[Column] = []
    for level, level_name in enumerate(frame.index.names):
        title = level_name or ""
        columns.append((title, frame.index.get_level_values(level).tolist()))
    if frame.ndim == 1:
        columns.append(("label", frame.tolist()))
    else:
        columns += [(title, column.tolist()) for title, column in frame.items()]
    return columns


def _mapping(name: str, value: Mapping[Any, Any], hints: Hints) -> Table:
    """A dict that pandas wrote, a dict of columns, a wrapper around a table, or records or labels by id."""
    if isinstance(value.get("data"), list) and value.keys() & PANDAS_KEYS:
        return _pandas_json(name, value, hints)
    nested = [item for item in value.values() if hasattr(item, "__len__") and not isinstance(item, str)]
    may_be_columns = len(value) > 1 and len(nested) == len(value)
    if may_be_columns and _are_column_names(value, hints):
        return _columns(name, _named_columns(value), hints)
    may_be_wrapper = len(nested) == 1 and len(value) <= MOST_WRAPPER_KEYS  # Such as {"predictions": [...]}.
    if may_be_wrapper and not hints.is_answer(cell(nested[0])):
        return object_table(name, nested[0], hints)
    if _are_all(value.values(), Mapping):
        fields = _record_columns(name, list(value.values()))
        keys = (_name_of_keys(value, fields, hints), list(value))
        return _columns(name, [keys, *fields], hints)
    return _columns(name, [("id", list(value)), ("label", list(value.values()))], hints)


def _are_column_names(keys: Mapping[Any, Any], hints: Hints) -> bool:
    """Ids such as gold_17 may read as names one by one, but column names do not all have digits."""
    if len(keys) > limits.COLUMNS:
        return False
    names = filter(hints.is_name, map(str, keys))
    return not all(map(_has_digit, names))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _named_columns(value: Mapping[Any, Any]) -> list[Column]:
    """Columns that are lists, or that are dicts from an index to a value, as pandas writes them by default."""
    if not _are_all(value.values(), Mapping):
        return [(title, list(column)) for title, column in value.items()]
    index = _keys_of_all(value.values())
    columns: list[Column] = [("", index)]
    for title, column in value.items():
        columns.append((title, [column.get(key) for key in index]))
    return columns


def _keys_of_all(mappings: Iterable[Mapping[Any, Any]]) -> list[Any]:
    """Every key that any of them has, once, in the order in which they first come."""
    return list(dict.fromkeys(chain.from_iterable(mappings)))


def _name_of_keys(keys: Iterable[Any], fields: list[Column], hints: Hints) -> str:
    """The keys of an object of records are its ids, unless the records have their own and the keys are an index."""
    id_fields = {str(title): values for title, values in fields if hints.role_of(str(title)) == "id"}
    if any(bare_name(title) == "id" for title in id_fields):
        return ""
    is_index = all(str(key).isdecimal() for key in keys)
    if is_index and any(map(_all_differ, id_fields.values())):
        return ""
    return "id"


def _all_differ(values: Sequence[Any]) -> bool:
    return len(set(map(str, values))) == len(values)


def _pandas_json(name: str, value: Mapping[Any, Any], hints: Hints) -> Table:
    """What to_json writes with orient="split" or "table"."""
    rows = value["data"]
    titles = value.get("columns")
    if isinstance(titles, list) and _are_lists_of(len(titles), rows):
        columns = []
        for position, title in enumerate(titles):
            columns.append((title, [row[position] for row in rows]))
        table = _columns(name, columns, hints)
    else:
        table = object_table(name, rows, hints)
    index = value.get("index")
    if not isinstance(index, list) or len(index) != len(table):
        return table
    if not table.header:
        return table
    return replace(table, header=("", *table.header), columns=[_cells(index), *table.columns])


def _are_lists_of(width: int, rows: list[Any]) -> bool:
    return all(isinstance(row, list) and len(row) == width for row in rows)


def _record_columns(name: str, records: Sequence[Mapping[Any, Any]]) -> list[Column]:
    """A column for each key, with None where a record lacks it."""
    titles = _keys_of_all(records)
    limits.enforce(len(titles) * len(records), limits.CELLS, "cells", name)
    columns: list[Column] = []
    for title in titles:
        columns.append((title, [record.get(title) for record in records]))
    return columns


def _columns(name: str, columns: Sequence[Column], hints: Hints) -> Table:
    """The table of these columns. Its rows are numbered from 1, for want of lines."""
    lengths = {len(values) for _, values in columns}
    if len(lengths) > 1:
        raise refuse("has columns of different lengths", file=name, code="uneven-columns")
    length = max(lengths, default=0)
    limits.enforce(len(columns), limits.COLUMNS, "columns", name)
    header = tuple(str(title) for title, _ in columns)
    cells: list[Sequence[str]] = []
    for title, (_, values) in zip(header, columns, strict=True):
        may_hold_lists = hints.lists and hints.role_of(title) not in ROLES_WITHOUT_LISTS
        null = NULL if may_hold_lists else ""
        cells.append(_cells(values, null))
    return Table(name, header, cells, np.arange(1, length + 1))


def _cells(values: Sequence[Any], null: str = "") -> list[str]:
    """The values as cells, with `null` for each None."""
    if set(map(type, values)) <= {str, int}:  # The usual case, which needs no test of each value.
        return list(map(str, values))
    return _cells_with_nulls(values, null)
