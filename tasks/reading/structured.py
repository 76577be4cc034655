"""Tables from JSON, JSON Lines and Python objects."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sharedtask.tasks import limits
from sharedtask.tasks.errors import Problem, SharedTaskError, refuse
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.grid import grid_of
from sharedtask.tasks.reading.table import Table, table_of


def cell(value: Any) -> str:
    """A value as a cell's text. A float too large to be exact keeps its exponent, so a rounded id is recognised."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, float | np.floating):
        whole = float(value).is_integer() and abs(float(value)) < 1e15
        return "" if np.isnan(value) else str(int(value)) if whole else repr(float(value))
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        return "[" + ",".join(map(str, value)) + "]"
    return str(value)


def json_table(name: str, text: str, clues: Clues) -> Table:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(table := dict(pairs)) < len(pairs):
            raise refuse("has a JSON object in which a key or id is repeated", "Keep one of each", name)
        return table

    limits.enforce(text.count(","), limits.CELLS // 3, "JSON values", name)
    # Numbers stay text, so that no digit of a long id is lost.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=unique)
    values, at, end = [], 0, len(text.rstrip())
    try:
        while at < end:
            while text[at].isspace():
                at += 1
            value, at = decoder.raw_decode(text, at)
            values.append(value)
        return object_table(name, values[0] if len(values) == 1 else values, clues)
    except json.JSONDecodeError as error:
        problem = Problem(f"is not valid JSON, or is truncated: {error.msg}", "", name, [error.lineno])
        raise SharedTaskError(problem) from error
    except RecursionError as error:
        raise refuse("is JSON that is nested too deeply", file=name) from error


def object_table(name: str, value: Any, clues: Clues) -> Table:
    """A DataFrame, a Series, a dict of ids or of columns, or a sequence of records or of labels."""
    if hasattr(value, "iloc"):
        return _frame(name, value)
    if isinstance(value, Mapping):
        return _mapping(name, value, clues)
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | set) or getattr(value, "ndim", 1) == 0:
        raise refuse(f"a {type(value).__name__} is not a table", "Give a path, DataFrame, Series, dict or list", name)
    items = value.tolist() if hasattr(value, "tolist") else list(value)
    if items and all(isinstance(item, Mapping) for item in items):
        return _records(name, items, clues)
    if items and all(isinstance(item, list | tuple) for item in items) and not _label_sets(items, clues):
        return table_of(name, grid_of((n, list(map(cell, row))) for n, row in enumerate(items, 1)), clues)
    return _columns(name, [("label", items)])


def _label_sets(rows: Sequence[Sequence[Any]], clues: Clues) -> bool:
    return clues.multilabel and all(clues.is_value(cell(row)) for row in rows[:50])


def _frame(name: str, frame: Any) -> Table:
    index = [(level or "", frame.index.get_level_values(n).tolist()) for n, level in enumerate(frame.index.names)]
    if frame.ndim == 1:
        return _columns(name, [*index, ("label", frame.tolist())])
    return _columns(name, [*index, *((title, column.tolist()) for title, column in frame.items())])


def _mapping(name: str, value: Mapping[Any, Any], clues: Clues) -> Table:
    if isinstance(rows := value.get("data"), list) and ("schema" in value or "columns" in value or "index" in value):
        return _pandas_json(name, rows, value.get("columns"), value.get("index"), clues)
    nested = {key: item for key, item in value.items() if hasattr(item, "__len__") and not isinstance(item, str)}
    named = len(value) <= limits.COLUMNS and any(clues.is_name(str(key)) for key in value)
    if named and len(nested) == len(value) > 1:
        if all(isinstance(item, Mapping) for item in nested.values()):  # pandas' default: {column: {index: value}}
            index = list(dict.fromkeys(key for item in nested.values() for key in item))
            return _columns(name, [("", index), *((key, list(map(item.get, index))) for key, item in nested.items())])
        return _columns(name, [(key, list(item)) for key, item in nested.items()])
    if (
        len(nested) == 1 and len(value) < 10 and not clues.names_labels(cell(next(iter(nested.values()))))
    ):  # A wrapper, such as {"predictions": [...]}.
        return object_table(name, next(iter(nested.values())), clues)
    if value and all(isinstance(item, Mapping) for item in value.values()):
        records = list(value.values())
        key = "" if any(str(title).casefold().endswith("id") for title in records[0]) else "id"
        return _records(name, [{key: item_id, **record} for item_id, record in value.items()], clues)
    return _columns(name, [("id", list(value)), ("label", list(value.values()))])


def _pandas_json(name: str, rows: list[Any], titles: Any, index: Any, clues: Clues) -> Table:
    """What to_json writes with orient="split" or "table"."""
    table = object_table(name, [titles, *rows] if isinstance(titles, list) else rows, clues)
    if not (isinstance(index, list) and table.header and len(index) == len(table)):
        return table
    return replace(table, header=["", *table.header], columns=[_cells(index), *table.columns])


def _records(name: str, records: Sequence[Mapping[Any, Any]], clues: Clues) -> Table:
    absent = "(absent)" if clues.multilabel else None  # A blank would be read as an item with no label.
    titles = list({title: None for record in records for title in record})
    limits.enforce(len(titles) * len(records), limits.CELLS, "cells", name)
    return _columns(name, [(title, [record.get(title, absent) for record in records]) for title in titles])


def _columns(name: str, columns: Sequence[tuple[Any, Sequence[Any]]]) -> Table:
    lengths = {len(values) for _, values in columns} or {0}
    if len(lengths) > 1:
        raise refuse("has columns of different lengths", file=name)
    limits.enforce(len(columns), limits.COLUMNS, "columns", name)
    cells: list[Sequence[str]] = [_cells(values) for _, values in columns]
    return Table(name, [str(title) for title, _ in columns], cells, np.arange(1, lengths.pop() + 1))


def _cells(values: Sequence[Any]) -> list[str]:
    return list(map(str if set(map(type, values)) <= {str, int} else cell, values))
