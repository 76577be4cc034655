"""Giving each column of one of the organiser's files its role."""

from collections import Counter
from dataclasses import replace

from sharedtask.core.errors import refuse
from sharedtask.core.wording import option
from sharedtask.organising.guessing.columns import Column, is_true_of_most
from sharedtask.organising.guessing.data_files import DataFile
from sharedtask.organising.guessing.divisions import group_column, part_column, split_column, values_by_split
from sharedtask.organising.guessing.files import SplitFile
from sharedtask.organising.guessing.ids import id_column
from sharedtask.organising.guessing.kinds import kind_recognising, probability_columns
from sharedtask.organising.guessing.lists import could_be_list
from sharedtask.organising.guessing.questions import InitOptions, Subtask
from sharedtask.organising.guessing.targets import target_columns
from sharedtask.organising.guessing.texts import text_columns
from sharedtask.reading.cells import fold
from sharedtask.reading.names import key_of
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Task


def assign_roles(
    data: DataFile, options: InitOptions, split: str, *, labelled: bool, gold: SplitFile | None
) -> SplitFile:
    """What the organiser named comes first, then the names that the gold has, and then the file's own evidence.

    `gold` is the test split's file of the same sort, once that is known. A file with a column of splits gives the
    rows of `split`.
    """
    named = _within_its_competition(_with_named_columns(data, options, gold, labelled), options.subtask)
    divider = split_column(named.unused)
    part = part_column(named.unused)
    if part is None and split == "test" and options.subtask and options.subtask.part:
        part = data.column_named(options.subtask.part)

    targets = named.targets
    if labelled and not targets:
        free = [column for column in named.unused if column not in (divider, part)]
        targets = _holding_labels_of(gold, free) or target_columns(data, free, options)
    _check_targets(data, targets)

    split_file = replace(named, targets=targets).with_role("part", part)
    if divider:
        split_file = _rows_of_split(split_file, divider, split)
    if options.labels and split != "test":
        split_file = _rows_with_named_labels(split_file, options)
    # Ids need only be unique within a split, so they are looked for after its rows have been picked.
    split_file = _with_ids(split_file, options, split)
    split_file = _with_texts(split_file, options)
    return split_file.with_role("group", group_column(split_file.unused))


def _with_named_columns(data: DataFile, options: InitOptions, gold: SplitFile | None, labelled: bool) -> SplitFile:
    """The file with only the roles that the options give, or that its columns have in the gold."""
    names = {"id": options.id_column, "text": options.text_column, "context": options.context_column}
    label_names = list(options.label_columns)
    if gold and _are_titles_comparable(data, gold.data):
        names = {role: name or _title_of_role(gold, role) for role, name in names.items()}
        if not any(map(data.column_named, label_names)):
            label_names = [column.title for column in gold.targets]

    roles = {}
    for role, name in names.items():
        if not name:
            continue
        if column := data.column_named(name):
            roles[role] = column
    targets = []
    if labelled:
        for name in label_names:
            if column := data.column_named(name):
                targets.append(column)
    _refuse_two_roles(data, [*roles.values(), *targets])
    return SplitFile(data, roles, targets)


def _within_its_competition(split_file: SplitFile, subtask: Subtask | None) -> SplitFile:
    """The file with what picked its rows written down, and with the other subtasks' columns set aside."""
    if subtask is None:
        return split_file
    data = split_file.data
    where = {column.title: values for name, values in subtask.where.items() if (column := data.column_named(name))}
    aside = tuple(column.title for column in map(data.column_named, subtask.others) if column)
    return replace(split_file, where=where, aside=aside)


def _refuse_two_roles(data: DataFile, named: list[Column]) -> None:
    for column in named:
        if named.count(column) > 1:
            cause = f"the column {column.title!r} is named twice"
            raise refuse(cause, "Give it one role", data.name, code="column-named-twice", usage=True)


def _are_titles_comparable(data: DataFile, other: DataFile) -> bool:
    """Without headers, column2 means the same only in files of one width."""
    if data.has_header or other.has_header:
        return data.has_header and other.has_header
    return len(data.columns) == len(other.columns)


def _title_of_role(split_file: SplitFile, role: str) -> str:
    """What to look for in another file. Empty if no column has the role, or a header leaves it without a name."""
    column = split_file.roles.get(role)
    if column is None:
        return ""
    if split_file.data.has_header and not column.name:
        return ""
    return column.title


def _holding_labels_of(gold: SplitFile | None, columns: list[Column]) -> list[Column]:
    """The only column that holds the gold's labels, whatever it is called."""
    if gold is None or len(gold.targets) != 1:
        return []
    labels = set(map(fold, gold.targets[0].values))

    def is_label(cell: str) -> bool:
        return fold(cell) in labels

    holding = [column for column in columns if is_true_of_most(is_label, column.sample)]
    if len(holding) != 1:
        return []
    return holding


def _check_targets(data: DataFile, targets: list[Column]) -> None:
    if len(targets) > 1 and not all(column.holds_flags for column in targets) and not probability_columns(targets):
        cause = "several label columns make a multi-label task, and these do not all hold 0 and 1"
        remedy = (
            "Name one with " + option("label_column") + ", or give " + option("competition", True) + " for a task each"
        )
        raise refuse(cause, remedy, data.name, code="several-label-columns")


def _rows_of_split(split_file: SplitFile, divider: Column, split: str) -> SplitFile:
    """The rows that the column of splits gives to this one."""
    by_split = values_by_split(divider)
    if split not in by_split:
        cause = f"its column {divider.title!r} divides it into splits, and has no {split} row"
        remedy = f"Mark the rows that are {split}, or remove the column"
        raise refuse(cause, remedy, split_file.data.name, code="empty-split")
    in_a_split: set[str] = set()
    for values in by_split.values():
        in_a_split.update(values)
    left_out = Counter(cell for cell in divider.cells if cell not in in_a_split)
    return split_file.only(divider, by_split[split], left_out)


def _rows_with_named_labels(split_file: SplitFile, options: InitOptions) -> SplitFile:
    """Training rows with another value, such as NULL where a subtask does not apply, are left out."""
    if len(split_file.targets) != 1 or options.multilabel:
        return split_file
    [column] = split_file.targets
    named = set(map(fold, options.labels))
    kept = tuple(cell for cell in column.values if fold(cell) in named)
    others = Counter(cell for cell in column.cells if fold(cell) not in named)
    if not kept or not others:
        return split_file
    if any(map(could_be_list, others)):
        return split_file
    return split_file.only(column, kept, others)


def _with_ids(split_file: SplitFile, options: InitOptions, split: str) -> SplitFile:
    """Check the column of ids if it was named, and otherwise look for one."""
    may_repeat = split != "test"
    if named := split_file.roles.get("id"):
        if not named.is_unique and not may_repeat:
            cause = f"the column {named.title!r} has repeated or blank ids"
            remedy = "Correct them, or give " + option("no_ids", True) + " to pair the rows by position"
            raise refuse(cause, remedy, split_file.data.name, code="repeated-ids")
        return split_file
    if not options.ids:
        return split_file
    column = id_column(split_file.data, split_file.unused, options, may_repeat=may_repeat)
    return split_file.with_role("id", column)


def _with_texts(split_file: SplitFile, options: InitOptions) -> SplitFile:
    """Look for the text and its context, unless the text was named."""
    if "text" in split_file.roles:
        return split_file
    if text := _text_by_the_kinds_name(split_file, options):
        return split_file.with_role("text", text)
    text, context = text_columns(split_file.data, split_file.unused, options)
    split_file = split_file.with_role("text", text)
    if "context" in split_file.roles:
        return split_file
    return split_file.with_role("context", context)


def _text_by_the_kinds_name(split_file: SplitFile, options: InitOptions) -> Column | None:
    """Such as tokens, where the answers are checked against the texts."""
    name = options.kind
    if not name and len(split_file.targets) == 1:
        name = kind_recognising(split_file.targets[0].sample)
    if not options.kind and not options.allows(name):
        return None
    kind = kind_of(Task("", name))
    named = [column for column in split_file.unused if kind.usual_names.get(key_of(column.name)) == "text"]
    return named[0] if named and kind.needs_texts else None
