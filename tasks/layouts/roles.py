"""What a task file declares about the columns of a file."""

from sharedtask.reading.forms import Dialect, Form
from sharedtask.reading.names import key_of, usual_role
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Format, Task

NAMED_ROLES = ("id", "label", "score", "text", "context", "group", "part")
"""The keys of a format that name a column."""


def declared_roles(task: Task, layout: Format) -> dict[str, str]:
    """The role of each column that the format mentions, by its `key_of`. One with nothing to read is "other"."""
    listed = [*layout.columns, *layout.extra]
    named = {role: getattr(layout, role) for role in NAMED_ROLES if getattr(layout, role)}
    filled = {role for role, name in named.items() if key_of(name) in map(key_of, listed)}
    kind = kind_of(task)
    flags = set(kind.flag_columns)
    scores = {f"score_{label}" for label in task.labels}
    roles = {}
    for name in listed:
        role = role_in(kind, usual_role(name))
        if name in flags:
            role = "flag"
        elif name in scores:
            role = "score"
        elif not role or role in filled:
            role = "other"
        roles[key_of(name)] = role
    roles |= {key_of(name): "other" for name in [*layout.ignore, *layout.where]}
    return roles | {key_of(name): role for role, name in reversed(named.items())}


def role_in(kind: Kind, role: str) -> str:
    """Where runs have no scores beside their answers, "score" is what people call the answer."""
    if role == "score" and not kind.score_columns:
        return "label"
    return role


def column_roles(task: Task, layout: Format) -> list[str]:
    """The role of each of the format's `columns`."""
    roles = declared_roles(task, layout)
    return [roles[key_of(name)] for name in layout.columns]


def form_of(layout: Format, roles: dict[str, str]) -> Form:
    columns = (*layout.columns, *layout.extra) if layout.columns else ()
    in_order = tuple(roles[key_of(name)] for name in columns)
    dialect = Dialect(layout.delimiter, layout.quoting)
    return Form(dialect, layout.header, columns, in_order, optional=len(columns) - len(layout.columns))
