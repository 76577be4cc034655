"""Tables from JSON and JSON Lines."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sharedtask.core import limits
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.reading.hints import Hints
from sharedtask.reading.structured import object_table
from sharedtask.reading.table import Origin, Table


def json_table(name: str, text: str, hints: Hints, reshaped: Callable[[Any], Any]) -> Table:
    """The table in a text of JSON or JSON Lines, once its content has been `reshaped`."""
    limits.enforce(text.count(","), limits.OBJECT_CELLS, "JSON values", name)
    try:
        values = _json_values(name, text)
        content = values[0] if len(values) == 1 else values
        shaped = reshaped(content)
        table = object_table(name, shaped, hints)
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON, or is truncated: {error.msg}"
        raise SharedTaskError(Problem(cause, file=name, lines=[error.lineno], code="invalid-json")) from error
    except RecursionError as error:
        raise refuse("is JSON that is nested too deeply", file=name, code="json-too-deep") from error
    if len(values) > 1:
        return replace(table, origin=Origin("jsonl"))
    if isinstance(content, dict) and (len(content) == len(table) or shaped is not content):
        return replace(table, origin=Origin("json-by-id"))
    return replace(table, origin=Origin("json"))


def _json_values(name: str, text: str) -> list[Any]:
    """One value for JSON, and one for each line of JSON Lines."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table = dict(pairs)
        if len(table) < len(pairs):
            cause = "has a JSON object in which a key or id is repeated"
            raise refuse(cause, "Keep one of each", name, code="repeated-json-key")
        return table

    # Numbers stay text, so that no digit of a long id is lost. A NaN is no more an answer than a null is.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, object_pairs_hook=unique)
    values = []
    position = 0
    end = len(text.rstrip())
    while position < end:
        while text[position].isspace():
            position += 1
        value, position = decoder.raw_decode(text, position)
        values.append(value)
    return values
