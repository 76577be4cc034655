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
    return {field.name: field for field in fields(schema) if field.metadata.get("key", True)}


def convert(value: Any, schema: Any, key: str, problems: list[Problem]) -> Any:
    """`value` as the type `schema`. The result is only meaningful if nothing was added to `problems`."""
    origin, arguments = get_origin(schema), get_args(schema)
    if origin in (Union, UnionType):
        options = [option for option in arguments if option is not NoneType]
        return convert(value, type(value) if type(value) in options else options[0], key, problems)
    if origin is Literal:
        if value not in arguments:
            problems.append(Problem(f"{key} cannot be {value!r}", suggest(str(value), filter(None, arguments))))
        return value
    if origin is tuple and isinstance(value, list):
        return tuple(convert(item, arguments[0], f"{key}[{n}]", problems) for n, item in enumerate(value, 1))
    if origin is dict and isinstance(value, dict):
        return {name: convert(item, arguments[1], f"{key}.{name}", problems) for name, item in value.items()}
    if is_dataclass(schema) and isinstance(value, dict):
        return _table(value, schema, f"{key}." if key else "", problems)
    if type(value) is schema or (type(value) is int and schema in (str, float)):  # labels = [0, 1] is natural.
        return schema(value) if type(value) is int else value
    problems.append(Problem(f"{key} must be {WANTED.get(origin or schema, 'a table')}"))
    return None


def _table(table: dict[str, Any], schema: Any, prefix: str, problems: list[Problem]) -> Any:
    known, before = keys_of(schema), len(problems)
    problems += [Problem(f"unknown key {prefix}{key}", suggest(key, known)) for key in table if key not in known]
    for key, field in known.items():
        if key not in table and _is_required(field):
            problems.append(missing_key(key, prefix))
    values = {key: convert(table[key], known[key].type, prefix + key, problems) for key in table if key in known}
    return schema(**values) if len(problems) == before else None


def _is_required(field: Field[Any]) -> bool:
    has_default = field.default is not MISSING or field.default_factory is not MISSING
    return not has_default or field.metadata.get("required", False)


def missing_key(key: str, prefix: str = "") -> Problem:
    """`prefix` is the table that lacks the key, with its dot."""
    remedy = "" if prefix else "Add it, above the first [table]"
    return Problem(f"the key {prefix}{key} is missing", remedy, code="missing-key")


def as_table(value: Any, *, defaults: bool = False) -> Any:
    """The inverse of `convert`. Keys that hold their default are left out unless `defaults` is true."""
    if is_dataclass(value):
        value = {
            key: getattr(value, key)
            for key, field in keys_of(value).items()
            if defaults
            or getattr(value, key) != (field.default if field.default_factory is MISSING else field.default_factory())
        }
    if isinstance(value, dict):
        return {key: as_table(item, defaults=defaults) for key, item in value.items()}
    return [as_table(item, defaults=defaults) for item in value] if isinstance(value, tuple) else value
