"""A labelled file as named columns, with the facts about each that `init` goes by."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from sharedtask.core.errors import refuse
from sharedtask.organising.guessing.questions import Choices, Question
from sharedtask.organising.guessing.shapes import ONE_TEXT_A_LINE, TITLE_ROWS, WITHOUT_HEADER, WITHOUT_LABELS, is_header
from sharedtask.reading.archives import unwrap
from sharedtask.reading.cells import are_fractions, flag, is_comment, is_number, is_sentence, is_whole
from sharedtask.reading.forms import Row
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import key_of, title_of, usual_role
from sharedtask.reading.reader import read_table
from sharedtask.reading.source import Blob
from sharedtask.reading.table import Origin, Table
from sharedtask.tasks.data.texts import depends_on_code_page
from sharedtask.tasks.kinds.classification.lists import SEPARATOR, quoted_items, unbracketed

OFFERED_ENCODINGS = (
    *("windows-1252", "windows-1256", "windows-1250", "windows-1251", "windows-1253", "windows-1254"),
    *("windows-1255", "windows-1257", "cp874", "gbk", "big5", "cp932", "cp949", "mac-roman"),
)
WORDS_IN_A_TEXT = 6


@dataclass(frozen=True, eq=False)
class Column:
    """`name` is empty where the file gives none, and then `title` is like column3."""

    position: int
    name: str
    cells: list[str]

    @property
    def title(self) -> str:
        return title_of(self.name, self.position)

    @property
    def as_choice(self) -> str:
        """A column without a name is known by what it holds."""
        if self.name or not self.values:
            return self.title
        return f"{self.title} ({self.sample[0][:20]})"

    @property
    def role(self) -> str:
        return usual_role(self.name) if self.name else ""

    @cached_property
    def values(self) -> Counter[str]:
        """The cells that are not blank, with how often each occurs."""
        return Counter(filter(None, self.cells))

    @cached_property
    def sample(self) -> list[str]:
        return list(self.values)[:200]

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.cells)

    @property
    def holds_flags(self) -> bool:
        """But for a few slips, which reading the file will point out. A 2 is no slip."""
        others = [cell for cell in self.sample if flag(cell) is None]
        slips = sum(self.values[cell] for cell in others)
        return 0 < len(self.values) < 10 and 10 * slips < len(self.cells) and not any(map(is_whole, others))

    @property
    def holds_fractions(self) -> bool:
        return are_fractions(self.sample)

    @property
    def holds_lists(self) -> bool:
        return bool(self.sample) and all(cell[0] + cell[-1] == "[]" for cell in self.sample)

    @cached_property
    def holds_texts(self) -> bool:
        """Sentences that are mostly different, or else too long to be labels, as where a premise has several rows."""
        sentences = [cell for cell in self.sample if is_sentence(cell) and re.search(r"[^\W\d_]", cell)]
        if self.holds_lists or not sentences or 2 * self.values.total() < len(self.cells):
            return False
        if 2 * len(self.values) > len(self.cells) and len(self.values) > 2:
            return 10 * len(sentences) >= len(self.sample)
        return sum(len(cell.split()) for cell in sentences) >= WORDS_IN_A_TEXT * len(self.sample)

    @cached_property
    def is_categorical(self) -> bool:
        """Whether a few values, or a few items of lists, recur."""
        if self.holds_texts or len(self.values) < 2 or 20 * self.values.total() < len(self.cells):
            return False
        most = max(2, len(self.cells) / 2)
        if len(self.values) <= most:
            return True
        items = {item for cell in self.values for item in quoted_items(cell) or SEPARATOR.split(unbracketed(cell))}
        return len(items) <= most or (self.holds_lists and len(items) <= 20)

    @property
    def repeats_words(self) -> bool:
        """In a small file, labels may be too many to look like categories."""
        has_repeats = 1 < len(self.values) < self.values.total() and 2 * self.values.total() > len(self.cells)
        return has_repeats and not self.holds_texts and not all(map(is_number, self.sample))


@dataclass(frozen=True)
class Sheet:
    """The records of one file. `encoding` is set where the organiser has named a code page."""

    file: str
    columns: list[Column]
    has_header: bool
    origin: Origin
    encoding: str = ""

    def named(self, name: str) -> Column | None:
        found = [column for column in self.columns if key_of(column.title) == key_of(name)]
        if len(found) > 1:
            raise refuse(f"has {len(found)} columns named {name!r}", "Give each a name of its own", self.file)
        return found[0] if found else None

    def take(self, rows: list[int]) -> "Sheet":
        columns = [replace(column, cells=[column.cells[row] for row in rows]) for column in self.columns]
        return replace(self, columns=columns)


def read_sheet(blob: Blob, choices: Choices, *, lines: bool = False) -> Sheet:
    """With `lines`, each line is one text."""
    sheet = _read(blob, choices, lines)
    if not sheet.origin.encoding_guessed:
        return sheet
    if not any(depends_on_code_page([column.name, *column.values]) for column in sheet.columns):
        return sheet
    answer = choices.ask(encoding_question(blob, optional=True))
    if not answer:
        return sheet
    return _read(blob, replace(choices, encoding=OFFERED_ENCODINGS[answer[0]]), lines)


def encoding_question(blob: Blob, *, optional: bool) -> Question:
    """The choices show the same few bytes as each encoding reads them."""
    data = unwrap(blob).data
    found = re.search(rb"[A-Za-z]{0,8}[\x80-\xff][^,;\t\r\n\"]{0,14}", data)
    excerpt = found[0] if found else b""
    readings = [f"{encoding}: {excerpt.decode(encoding, errors='replace')}" for encoding in OFFERED_ENCODINGS]
    advice = "Name the right one with --encoding, or save the file as UTF-8"
    return Question(
        blob.name, "is not UTF-8, and reads differently in each encoding", readings, advice, False, optional
    )


def _read(blob: Blob, choices: Choices, lines: bool) -> Sheet:
    hints = Hints(roles=dict.fromkeys(map(key_of, choices.column_names), "other"), encoding=choices.encoding)
    sniffer = WITHOUT_HEADER if choices.header is False else WITHOUT_LABELS
    table = read_table(blob, hints, sniffer=ONE_TEXT_A_LINE if lines else sniffer)
    rows = _rows(table)
    header = table.header and [name.strip() for name in table.header]
    if not header:
        header, rows = _split_header(table.name, rows, choices, hints, lines)
    rows = [row for row in rows if row != header]
    if not rows:
        raise refuse("has a header but no rows", file=table.name)
    names = header or [""] * len(rows[0])
    columns = [Column(n, names[n], list(cells)) for n, cells in enumerate(zip(*rows, strict=True))]
    while not columns[-1].name and not columns[-1].values:
        columns.pop()
    is_code_page = bool(table.origin.encoding) and not table.origin.encoding.startswith("UTF")
    return Sheet(table.name, columns, bool(header), table.origin, choices.encoding if is_code_page else "")


def _rows(table: Table) -> list[Row]:
    """Without blank rows and comments, and without the rows that unquoted separators have put out of step."""
    overlong = set(table.overlong)
    stripped = (map(str.strip, column) for column in table.columns)
    rows = []
    for line, *row in zip(table.lines.tolist(), *stripped, strict=True):
        is_remark = len(row) > 1 and is_comment(row[0]) and not any(row[1:])
        if any(row) and line not in overlong and not is_remark:
            rows.append(row)
    if not rows:
        raise refuse("has no rows of one width", "Quote the fields that hold the separator", table.name)
    return rows


def _titles(rows: list[Row], hints: Hints) -> int:
    """How many rows at the top would be titles, if a header follows them."""
    if len(rows[0]) > 1:
        return next((position for position, row in enumerate(rows) if any(row[1:])), 0)
    times = Counter(cell for (cell,) in rows)
    count = 0
    for (cell,), (following,) in pairwise(rows[:TITLE_ROWS]):
        if times[cell] > 1 or times[following] > 1 or not (is_sentence(cell) or hints.is_name(following)):
            break
        count += 1
    return count


def _split_header(
    file: str, rows: list[Row], choices: Choices, hints: Hints, lines: bool
) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the records."""
    if lines:
        is_named = usual_role(rows[0][0]) == "text" and " " not in rows[0][0]
        return (rows[0], rows[1:]) if is_named else (None, rows)
    start = _titles(rows, hints)
    verdict = choices.header
    if verdict is None:
        verdict = _is_header(rows[start:], hints)
    if verdict is False and choices.header is None and start > 0:
        start -= 1  # What passed for a title may be a header that names only its first column.
        verdict = _is_header(rows[start:], hints)
    if verdict is None:
        doubt = "its first row could be either"
        verdict = choices.pick(Question(file, doubt, ["a header", "an item"], "Give --header or --no-header")) == 0
    if verdict:
        return rows[start], rows[start + 1 :]
    return None, rows


def _is_header(rows: list[Row], hints: Hints) -> bool | None:
    first, *below = rows
    if not below:
        return False
    if len(first) > 1:
        if below.count(first) > len(below) / 10:
            return False  # No header is repeated so often.
        below = [row for row in below if row != first]
    return is_header(first, list(zip(*below, strict=True)), hints)
