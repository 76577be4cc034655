"""Turning parsed TOML into typed dataclasses, with a problem for each key that does not fit."""

from dataclasses import MISSING, Field, fields, is_dataclass
from datetime import date, datetime
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from sharedtask.core.errors import Problem, suggest

WANTED: dict[Any, str] = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    date: "a date without quotes, such as 2027-01-31",
    datetime: "a time without quotes, such as 2027-01-31T23:59:00",
    tuple: "a list in [brackets]",
    dict: "a table",
}


def keys_of(schema: Any) -> dict[str, Field[Any]]:
    """The fields of a dataclass that a task file may set, by name."""
    return {field.name: field for field in fields(schema) if field.metadata.get("key", True)}


def convert(value: Any, schema: Any, key: str, problems: list[Problem]) -> Any:
    """`value` as the type `schema`. The result is only meaningful if nothing was added to `problems`."""
    origin = get_origin(schema)
    arguments = get_args(schema)
    if origin in (Union, UnionType):
        return convert(value, _member_for(value, arguments), key, problems)
    if origin is Literal:
        if value not in arguments:
            remedy = suggest(str(value), filter(None, arguments))
            problems.append(Problem(f"{key} cannot be {value!r}", remedy, code="unknown-value"))
        return value
    if origin is tuple and isinstance(value, list):
        return tuple(convert(item, arguments[0], f"{key}[{number}]", problems) for number, item in enumerate(value, 1))
    if origin is dict and isinstance(value, dict):
        return {name: convert(item, arguments[1], f"{key}.{name}", problems) for name, item in value.items()}
    if is_dataclass(schema) and isinstance(value, dict):
        prefix = f"{key}." if key else ""
        return _table(value, schema, prefix, problems)
    if type(value) is schema:
        return value
    if type(value) is int and schema in (str, float):  # labels = [0, 1] is natural.
        return schema(value)
    wanted = WANTED.get(origin or schema, "a table")
    problems.append(Problem(f"{key} must be {wanted}", code="wrong-type"))
    return None


def _member_for(value: Any, union: tuple[Any, ...]) -> Any:
    """The type in a union that the value has, or else the first. TOML has no None."""
    members = [member for member in union if member is not NoneType]
    if type(value) in members:
        return type(value)
    return members[0]


def _table(table: dict[str, Any], schema: Any, prefix: str, problems: list[Problem]) -> Any:
    """The table as the dataclass `schema`, or None if it added to `problems`."""
    known = keys_of(schema)
    found: list[Problem] = []
    for key in table:
        if key not in known:
            found.append(Problem(f"unknown key {prefix}{key}", suggest(key, known), code="unknown-key"))
    for key, field in known.items():
        if key not in table and _is_required(field):
            found.append(missing_key(key, prefix))
    values = {}
    for key, value in table.items():
        if key in known:
            values[key] = convert(value, known[key].type, prefix + key, found)
    if found:
        problems.extend(found)
        return None
    return schema(**values)


def _is_required(field: Field[Any]) -> bool:
    if field.metadata.get("required"):
        return True
    return field.default is MISSING and field.default_factory is MISSING


def missing_key(key: str, prefix: str = "") -> Problem:
    """`prefix` is the table that lacks the key, with its dot."""
    remedy = "" if prefix else "Add it, above the first [table]"
    return Problem(f"the key {prefix}{key} is missing", remedy, code="missing-key")


def as_table(value: Any, *, defaults: bool = False) -> Any:
    """The inverse of `convert`. Keys that hold their default are left out unless `defaults` is true."""
    if is_dataclass(value):
        table = {}
        for key, field in keys_of(value).items():
            item = getattr(value, key)
            if defaults or item != _default_of(field):
                table[key] = as_table(item, defaults=defaults)
        return table
    if isinstance(value, dict):
        return {key: as_table(item, defaults=defaults) for key, item in value.items()}
    if isinstance(value, tuple):
        return [as_table(item, defaults=defaults) for item in value]
    return value


def _default_of(field: Field[Any]) -> Any:
    if field.default_factory is MISSING:
        return field.default
    return field.default_factory()
