"""What a file leaves open that changes no score, but must be settled before its items or scores are released."""

from collections.abc import Iterator

from sharedtask.core.errors import Problem
from sharedtask.reading.cells import is_number, is_sentence
from sharedtask.reading.names import bare_name, is_circumstance, is_remark, key_of
from sharedtask.tasks.data.parts import has_both_parts, parts_by_value
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.data.texts import depends_on_code_page
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.survey import mostly
from sharedtask.tasks.split import Split

ITEM_NAMES = {"text", "texts", "tweet", "tweets", "tweet_text", "sentence", "utterance", "post"}
"""A column so named is the item itself. One called comment or review may be an annotator's."""
MOST_PART_SPELLINGS = 10
"""A column with more values than this is not one of parts."""


def doubts_of(records: Records, split: Split) -> Iterator[Problem]:
    """The doubts about a file's encoding, and about the order of its flags."""
    file = records.table.name
    columns = (split.ids, split.texts, split.contexts, split.groups)
    if records.table.origin.encoding_guessed and any(depends_on_code_page(cells or ()) for cells in columns):
        cause = "is not UTF-8, and its encoding decides how its texts read: as Western, Arabic or other letters"
        remedy = (
            "Save it as UTF-8, or set encoding under [format] in the task file: "
            '"windows-1252" for Western text, "windows-1256" for Arabic, "windows-1251" for Cyrillic, and so on'
        )
        yield Problem(cause, remedy, file, code="not-utf8")
    if split.unordered_flags:
        cause = "has its labels as vectors of flags, in an order that the task does not declare"
        remedy = "List the labels in that order as flag_order, under [format]"
        yield Problem(cause, remedy, file, code="unordered-flags")


def text_doubt(records: Records, expectation: Expectation) -> Problem | None:
    """For texts that were taken from one of several columns, or from what may be an annotator's."""
    table = records.table
    layout = records.layout
    text = layout.text
    if text is None or layout.declared:
        return None
    if expectation.is_declared(records.name_of(text)) or len(table.columns) == 1:
        return None
    name = bare_name(layout.names[text])
    rivals = _rivals_of_text(records, name)
    remedy = (
        "Name the text as text under [format] in the task file, or list what participants must not get under ignore"
    )
    titles = [table.title(column) for column in sorted([text, *rivals])]
    if rivals:
        cause = f"{len(titles)} columns could each be the text that participants get"
        return Problem(cause, remedy, table.name, examples=titles, code="ambiguous-column")
    if is_remark(name):
        cause = "its only column of text may be a remark about the label"
        return Problem(cause, remedy, table.name, examples=titles, code="text-may-be-remark")
    return None


def _rivals_of_text(records: Records, name: str) -> list[int]:
    """The columns that could be the text as well as the one of this name. The plainer the name, the fewer they are."""
    if name == "text":
        return []
    rivals = [column for column in _undeclared(records) if _could_be_the_text(records, column)]
    if name in ITEM_NAMES:
        return [column for column in rivals if bare_name(records.layout.names[column]) in ITEM_NAMES]
    return rivals


def _undeclared(records: Records) -> list[int]:
    """The columns that have no use, and that the task file does not tell us to ignore."""
    layout = records.layout
    used = (layout.id, layout.text, *layout.answers)
    return [column for column, role in enumerate(layout.roles) if column not in used and role not in ("other", "group")]


def _could_be_the_text(records: Records, column: int) -> bool:
    role = records.layout.roles[column]
    if role not in ("", "text"):
        return False
    sample = records.table.sample(column)
    is_repetitive = 2 * len(set(sample)) <= len(sample)
    if is_repetitive or all(map(is_number, sample)):
        return False
    if role == "text":
        return True
    name = records.layout.names[column]
    if is_circumstance(name) or is_remark(name):
        return False
    return mostly(_is_language, sample)


def _is_language(cell: str) -> bool:
    return is_sentence(cell) or cell.isalpha()


def _says_both_parts(records: Records, column: int) -> bool:
    """Whether a column says both public and private. All of it is read only if its sample names a part."""
    name = records.layout.names[column]
    values = set(records.table.sample(column))
    if len(values) > MOST_PART_SPELLINGS or not any(parts_by_value(name, values).values()):
        return False
    return has_both_parts(name, set(records.table.columns[column]))


def part_doubt(records: Records, name: str) -> Problem | None:
    """For a split that has no parts, and an undeclared column that looks like them."""
    for column in _undeclared(records):
        if not _says_both_parts(records, column):
            continue
        title = records.table.title(column)
        cause = f"the column {title!r} says public or private, and the task does not say whether that is the part"
        remedy = f'Set part = "{key_of(title)}" under [splits.{name}], or list it under ignore in the format'
        return Problem(cause, remedy, records.table.name, code="undeclared-part")
    return None
