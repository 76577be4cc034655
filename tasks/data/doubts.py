"""What a file leaves open that changes no score, but must be settled before its items or scores are released."""

from collections.abc import Iterator

from sharedtask.core.errors import Problem
from sharedtask.reading.cells import is_number, is_sentence
from sharedtask.reading.names import bare_name, is_circumstance, is_remark, key_of
from sharedtask.tasks.data.parts import has_both_parts, parts_by_value
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.data.texts import depends_on_code_page
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.split import Split

ITEM_NAMES = {"text", "texts", "tweet", "tweets", "tweet_text", "sentence", "utterance", "post"}
"""A column so named is the item itself. One called comment or review may be an annotator's."""


def doubts_of(records: Records, split: Split) -> Iterator[Problem]:
    file = records.table.name
    columns = (split.ids, split.texts, split.contexts, split.groups)
    if records.table.origin.encoding_guessed and any(depends_on_code_page(cells or ()) for cells in columns):
        cause = "is not UTF-8, and its encoding decides how its texts read: as Western, Arabic or other letters"
        remedy = (
            "Save it as UTF-8, or set encoding under [format] in the task file: "
            '"windows-1252" for Western text, "windows-1256" for Arabic, "windows-1251" for Cyrillic, and so on'
        )
        yield Problem(cause, remedy, file)
    if split.unordered_flags:
        cause = "has its labels as vectors of flags, in an order that the task does not declare"
        yield Problem(cause, "List the labels in that order as flag_order, under [format]", file)


def text_doubt(records: Records, expectation: Expectation) -> Problem | None:
    """For texts that were taken from one of several columns, or from what may be an annotator's."""
    table, layout = records.table, records.layout
    text = layout.text
    if text is None or layout.declared or expectation.is_declared(layout.names[text] or table.title(text)):
        return None
    if len(table.columns) == 1:
        return None
    name = bare_name(layout.names[text])
    rivals = [column for column in _undeclared(records) if _could_be_the_text(records, column)]
    if name in ITEM_NAMES:
        rivals = [column for column in rivals if name != "text" and bare_name(layout.names[column]) in ITEM_NAMES]
    remedy = (
        "Name the text as text under [format] in the task file, or list what participants must not get under ignore"
    )
    titles = [table.title(column) for column in sorted([text, *rivals])]
    if rivals:
        cause = f"{len(titles)} columns could each be the text that participants get"
        return Problem(cause, remedy, table.name, examples=titles)
    if is_remark(name):
        return Problem("its only column of text may be a remark about the label", remedy, table.name, examples=titles)
    return None


def _undeclared(records: Records) -> list[int]:
    """The columns that have no use, and that the task file does not tell us to ignore."""
    layout = records.layout
    used = (layout.id, layout.text, *layout.answers)
    return [column for column, role in enumerate(layout.roles) if column not in used and role not in ("other", "group")]


def _could_be_the_text(records: Records, column: int) -> bool:
    name, role = records.layout.names[column], records.layout.roles[column]
    sample = records.table.sample(column)
    if role not in ("", "text") or 2 * len(set(sample)) <= len(sample) or all(map(is_number, sample)):
        return False
    if role == "text":
        return True
    if is_circumstance(name) or is_remark(name):
        return False
    return 2 * sum(is_sentence(cell) or cell.isalpha() for cell in sample) > len(sample)


def _part_columns(records: Records) -> list[int]:
    """The undeclared columns that say both public and private."""
    found = []
    for column in _undeclared(records):
        name, sample = records.layout.names[column], set(records.table.sample(column))
        if len(sample) > 10 or not any(parts_by_value(name, sample).values()):
            continue
        if has_both_parts(name, set(records.table.columns[column])):
            found.append(column)
    return found


def part_doubt(records: Records, name: str) -> Problem | None:
    """For a split that has no parts."""
    for column in _part_columns(records):
        title = records.table.title(column)
        cause = f"the column {title!r} says public or private, and the task does not say whether that is the part"
        remedy = f'Set part = "{key_of(title)}" under [splits.{name}], or list it under ignore in the format'
        return Problem(cause, remedy, records.table.name)
    return None
