"""Tables from JSON, JSON Lines and Python objects."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sharedtask.core import limits
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.reading.cells import NULL
from sharedtask.reading.grid import grid_of
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import bare_name
from sharedtask.reading.sniffer import Sniffer
from sharedtask.reading.table import Origin, Table, table_of

LISTS = (list, tuple, set, frozenset, np.ndarray)
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def cell(value: Any) -> str:
    """A value as a cell's text. A list becomes JSON, so that its items stay apart whatever they hold."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, float | np.floating):
        return _float_text(float(value))
    if isinstance(value, LISTS) and getattr(value, "ndim", 1) > 0:
        return _as_json([NULL if item is None else cell(item) for item in value])
    return str(value)


def _float_text(value: float) -> str:
    """A float too large to be exact keeps its exponent, so that a rounded id is recognised."""
    if np.isnan(value):
        return ""
    if value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return repr(value)


def json_table(name: str, text: str, hints: Hints) -> Table:
    limits.enforce(text.count(","), limits.CELLS // 3, "JSON values", name)
    try:
        values = _json_values(name, text)
        table = object_table(name, values[0] if len(values) == 1 else values, hints)
    except json.JSONDecodeError as error:
        problem = Problem(f"is not valid JSON, or is truncated: {error.msg}", "", name, [error.lineno])
        raise SharedTaskError(problem) from error
    except RecursionError as error:
        raise refuse("is JSON that is nested too deeply", file=name) from error
    if len(values) > 1:
        return replace(table, origin=Origin("jsonl"))
    if isinstance(values[0], dict) and len(values[0]) == len(table):
        return replace(table, origin=Origin("json-by-id"))
    return replace(table, origin=Origin("json"))


def _json_values(name: str, text: str) -> list[Any]:
    """One value for JSON, and one for each line of JSON Lines."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table = dict(pairs)
        if len(table) < len(pairs):
            raise refuse("has a JSON object in which a key or id is repeated", "Keep one of each", name)
        return table

    # Numbers stay text, so that no digit of a long id is lost. A NaN is no more an answer than a null is.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, object_pairs_hook=unique)
    values, position, end = [], 0, len(text.rstrip())
    while position < end:
        while text[position].isspace():
            position += 1
        value, position = decoder.raw_decode(text, position)
        values.append(value)
    return values


def object_table(name: str, value: Any, hints: Hints) -> Table:
    """A DataFrame, a Series, a dict of ids or of columns, or a sequence of records or of labels."""
    if hasattr(value, "iloc"):
        return _columns(name, _frame_columns(value), hints)
    if isinstance(value, Mapping):
        return _mapping(name, value, hints)
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | set) or getattr(value, "ndim", 1) == 0:
        raise refuse(f"a {type(value).__name__} is not a table", "Give a path, DataFrame, Series, dict or list", name)
    items = value.tolist() if hasattr(value, "tolist") else list(value)
    if _are_all(items, Mapping):
        return _columns(name, _record_columns(name, items), hints)
    if _are_all(items, (list, tuple)) and not _are_label_lists(items, hints):
        null = NULL if hints.several else ""
        grid = grid_of((line, _cells(row, null)) for line, row in enumerate(items, 1))
        return table_of(name, grid, Sniffer().shape(grid, hints), hints.is_answer)
    return _columns(name, [("label", items)], hints)


def _are_all(values: Iterable[Any], kind: type | tuple[type, ...]) -> bool:
    """False for no values. Each type is tested once, since an abstract one is slow to test for."""
    types = set(map(type, values))
    return bool(types) and all(issubclass(each, kind) for each in types)


def _are_label_lists(rows: Sequence[Sequence[Any]], hints: Hints) -> bool:
    return hints.several and all(hints.is_answer(cell(row)) for row in rows[:50])


Column = tuple[Any, Sequence[Any]]


def _frame_columns(frame: Any) -> list[Column]:
    index = frame.index
    levels = [(level or "", index.get_level_values(n).tolist()) for n, level in enumerate(index.names)]
    if frame.ndim == 1:
        return [*levels, ("label", frame.tolist())]
    return [*levels, *((title, column.tolist()) for title, column in frame.items())]


def _mapping(name: str, value: Mapping[Any, Any], hints: Hints) -> Table:
    if isinstance(value.get("data"), list) and value.keys() & {"schema", "columns", "index"}:
        return _pandas_json(name, value, hints)
    nested = [item for item in value.values() if hasattr(item, "__len__") and not isinstance(item, str)]
    if len(nested) == len(value) > 1 and _are_column_names(value, hints):
        return _columns(name, _named_columns(value), hints)
    if len(nested) == 1 and len(value) < 10 and not hints.is_answer(cell(nested[0])):
        return object_table(name, nested[0], hints)  # A wrapper, such as {"predictions": [...]}.
    if _are_all(value.values(), Mapping):
        fields = _record_columns(name, list(value.values()))
        return _columns(name, [(_name_of_keys(value, fields, hints), list(value)), *fields], hints)
    return _columns(name, [("id", list(value)), ("label", list(value.values()))], hints)


def _are_column_names(keys: Mapping[Any, Any], hints: Hints) -> bool:
    """Ids such as gold_17 may read as names one by one, but column names do not all have digits."""
    if len(keys) > limits.COLUMNS:
        return False
    return any(hints.is_name(str(key)) and not any(map(str.isdigit, str(key))) for key in keys)


def _named_columns(value: Mapping[Any, Any]) -> list[Column]:
    if not _are_all(value.values(), Mapping):
        return [(title, list(column)) for title, column in value.items()]
    index = list(dict.fromkeys(key for column in value.values() for key in column))  # pandas' default layout.
    return [("", index), *((title, list(map(column.get, index))) for title, column in value.items())]


def _name_of_keys(keys: Iterable[Any], fields: list[Column], hints: Hints) -> str:
    """The keys of an object of records are its ids, unless the records have their own and the keys are an index."""
    id_fields = {str(title): values for title, values in fields if hints.role_of(str(title)) == "id"}
    if any(bare_name(title) == "id" for title in id_fields):
        return ""
    is_index = all(str(key).isdecimal() for key in keys)
    if is_index and any(len(set(map(str, values))) == len(values) for values in id_fields.values()):
        return ""
    return "id"


def _pandas_json(name: str, value: Mapping[Any, Any], hints: Hints) -> Table:
    """What to_json writes with orient="split" or "table"."""
    rows, titles, index = value["data"], value.get("columns"), value.get("index")
    if isinstance(titles, list) and all(isinstance(row, list) and len(row) == len(titles) for row in rows):
        table = _columns(name, [(title, [row[n] for row in rows]) for n, title in enumerate(titles)], hints)
    else:
        table = object_table(name, rows, hints)
    if not (isinstance(index, list) and table.header and len(index) == len(table)):
        return table
    return replace(table, header=("", *table.header), columns=[_cells(index), *table.columns])


def _record_columns(name: str, records: Sequence[Mapping[Any, Any]]) -> list[Column]:
    titles = list({title: None for record in records for title in record})
    limits.enforce(len(titles) * len(records), limits.CELLS, "cells", name)
    return [(title, [record.get(title) for record in records]) for title in titles]


def _columns(name: str, columns: Sequence[Column], hints: Hints) -> Table:
    lengths = {len(values) for _, values in columns} or {0}
    if len(lengths) > 1:
        raise refuse("has columns of different lengths", file=name)
    limits.enforce(len(columns), limits.COLUMNS, "columns", name)
    header = tuple(str(title) for title, _ in columns)
    cells: list[Sequence[str]] = []
    for title, (_, values) in zip(header, columns, strict=True):
        may_hold_lists = hints.several and hints.role_of(title) not in ("id", "text", "context", "group")
        cells.append(_cells(values, NULL if may_hold_lists else ""))
    return Table(name, header, cells, np.arange(1, lengths.pop() + 1))


def _cells(values: Sequence[Any], null: str = "") -> list[str]:
    if set(map(type, values)) <= {str, int}:
        return list(map(str, values))
    return [null if value is None else cell(value) for value in values]
