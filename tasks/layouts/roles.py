"""What a task file declares about the columns of a file."""

from sharedtask.reading.forms import Dialect, Form
from sharedtask.reading.names import GOLD_WORDS, key_of, usual_role, words_of
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Format, Task

NAMED_ROLES = ("id", "label", "score", "text", "context", "group", "part")
"""The keys of a format that name a column."""


def declared_roles(task: Task, file_format: Format) -> dict[str, str]:
    """The role of each column that the format mentions, by its `key_of`. One with nothing to read is "other"."""
    listed = [*file_format.columns, *file_format.extra]
    named = {role: getattr(file_format, role) for role in NAMED_ROLES if getattr(file_format, role)}
    filled = {role for role, name in named.items() if key_of(name) in map(key_of, listed)}
    kind = kind_of(task)
    flags = set(kind.flag_columns)
    scores = {f"score_{label}" for label in task.labels}
    roles = {}
    for name in listed:
        role = kind.usual_names.get(key_of(name)) or role_in(kind, name, usual_role(name))
        if name in flags:
            role = "flag"
        elif name in scores:
            role = "score"
        elif not role or role in filled:
            role = "other"
        roles[key_of(name)] = role
    for name in [*file_format.ignore, *file_format.where]:
        roles[key_of(name)] = "other"
    for role, name in reversed(named.items()):  # A column that two keys name gets the role of the first.
        roles[key_of(name)] = role
    return roles


def role_in(kind: Kind, name: str, role: str) -> str:
    """Where runs have no scores beside their answers, "score" is what people call the answer."""
    if role != "score" or kind.score_columns:
        return role
    if not kind.could_be_a_score:
        return "other"
    if GOLD_WORDS.intersection(words_of(name)):
        return "gold"
    return "label"


def column_roles(task: Task, file_format: Format) -> list[str]:
    """The role of each of the format's `columns`."""
    roles = declared_roles(task, file_format)
    return [roles[key_of(name)] for name in file_format.columns]


def form_of(file_format: Format, roles: dict[str, str]) -> Form:
    """The format as the reader of tables takes it. Its `extra` columns are optional."""
    columns: tuple[str, ...] = ()
    if file_format.columns:
        columns = (*file_format.columns, *file_format.extra)
    in_order = tuple(roles[key_of(name)] for name in columns)
    dialect = Dialect(file_format.delimiter, file_format.quoting)
    return Form(dialect, file_format.header, columns, in_order, optional=len(columns) - len(file_format.columns))


def columns_with_role(form: Form, wanted: str) -> list[str]:
    """The names of the form's columns that have this role."""
    return [name for name, role in zip(form.columns, form.roles, strict=True) if role == wanted]
