"""Files with a row for each token. They become a table of sentences, whose pieces are a token and a tag."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import compress, pairwise
from operator import itemgetter

import numpy as np

from sharedtask.core.errors import refuse, suggest
from sharedtask.core.wording import Note
from sharedtask.reading.forms import Row
from sharedtask.reading.names import bare_name, key_of, title_of
from sharedtask.reading.reader import Source, is_json, read_table
from sharedtask.reading.table import Origin, Table
from sharedtask.tasks.kinds.entities.tags import UNKNOWN, Tags, tags_in
from sharedtask.tasks.kinds.entities.tokens import BLANK, as_text
from sharedtask.tasks.kinds.files import RIVAL_COLUMN, File
from sharedtask.tasks.kinds.nested import ListsOnLines, one_column
from sharedtask.tasks.kinds.pieces import facts_wanted, for_each_item, gathered
from sharedtask.tasks.task import Task

TOKEN_NAMES = ("token", "word", "form")
SENTENCE_NAMES = ("sentence", "sentence_id", "sent_id", "sent", "sentence_idx")
DOCUMENT_START = "-DOCSTART-"
JUDGED_CHARACTERS = 50_000
JUDGED_LINES = 600
JUDGED_ROWS = 100
COMMENTED_FACT = re.compile(r"([\w.]+) ?= ?([^\t]*)")


def _cells(line: str) -> Row:
    """Where there are tabs, a token may hold spaces."""
    if "\t" in line:
        return [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")]
    cells = line.split(" ")
    return [cell for cell in cells if cell] if "" in cells else cells


@dataclass
class _Rows:
    """Tokens' rows with their lines, the first row of each sentence, and what comments say of each sentence."""

    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    facts: list[dict[str, str]] = field(default_factory=list)


class TokenFiles(ListsOnLines):
    """Reads one file."""

    def __init__(self, task: Task, file: File, tags: Tags) -> None:
        self._task = task
        self._file = file
        self._tags = tags
        self.found: tuple[str, ...] = ()
        """The columns of a file without a header, as a task would declare them."""
        self._wanted = facts_wanted(task, file)

    def table(self, source: Source, name: str) -> Table:
        """Any table, with a row for each sentence."""
        table = read_table(source, self._file.hints, name, own=self)
        if self._has_a_row_for_each_token(table):
            return self._sentences_of(table)
        return table

    # CoNLL.

    def of_text(self, name: str, text: str) -> Table | None:
        if lists := super().of_text(name, text):
            return lists
        text = self._with_tabs_for_commas(text)
        head = [_cells(line) for line in text[:JUDGED_CHARACTERS].strip().split("\n")[:JUDGED_LINES]]
        rows = [row for row in head if any(row) and not row[0].startswith("#")][:JUDGED_ROWS]
        if not rows:
            return None
        if self._are_tags_alone(rows):
            return one_column(name, text, "delimited")
        [(width, times)] = Counter(map(len, rows)).most_common(1)
        if 2 * times <= len(rows) or not self._is_conll(rows, width, has_breaks=[] in head or [""] in head):
            return None
        if is_json(text, name) and not self._file.has_answers:
            return None
        header = rows[0] if self._is_header(rows[0], width) else None
        source = Table(name, None, [], np.empty(0), origin=Origin("conll"))
        return self._sentences(source, self._scanned(text, width, header), header, width)

    def _with_tabs_for_commas(self, text: str) -> str:
        """For lines like `Ada,B-PER` with blank ones between the sentences. A token may be a comma itself."""
        lines = text[:JUDGED_CHARACTERS].strip().split("\n")[:JUDGED_ROWS]
        pairs = [line.rpartition(",") for line in lines if line]
        if "" not in lines or not all(token and self._tags.is_tag(tag) for token, _, tag in pairs):
            return text
        return re.sub(r'(?m)^(?:"(.+)"|(.+)),([^,\n]*)$', r"\1\2\t\3", text)

    def _are_tags_alone(self, rows: list[Row]) -> bool:
        """Whether each line has the tags of a whole sentence."""
        sentences = [row for row in rows if len(row) > 1 and all(map(self._tags.is_tag, row))]
        return self._file.has_answers and 2 * len(sentences) > len(rows)

    def _is_conll(self, rows: list[Row], width: int, *, has_breaks: bool) -> bool:
        if self._is_csv(rows):
            return False
        tagged = [row for row in rows if any(map(self._tags.is_tag, reversed(row)))]
        if 2 * len(tagged) > len(rows):
            return True
        if self._file.has_answers:  # Its tags are all wrong, which is for `parse` to say.
            return has_breaks and width > 1 and " " not in rows[-1][-1]
        return has_breaks or (width == 1 and self._file.format.type == "conll")

    def _is_csv(self, rows: list[Row]) -> bool:
        titles = re.split("[,;]", " ".join(rows[0]))
        if len(titles) > 1 and any(self._file.hints.is_name(title) for title in titles if " " not in title):
            return True
        ends = [re.split('[,;]"?', row[0])[1:] for row in rows]
        return 2 * sum(bool(end) and self._tags.is_tag(end[-1]) for end in ends) > len(rows)

    def _is_header(self, row: Row, width: int) -> bool:
        if len(row) != width or any(map(self._tags.is_tag, row)):
            return False
        if not self._file.has_answers:
            return width > 1 and self._token_column_by_name(row) is not None
        return all(map(self._file.hints.is_name, row)) or self._token_column_by_name(row) is not None

    def _scanned(self, text: str, width: int, header: Row | None) -> _Rows:
        """Only the lines that may be no plain token's are looked at one by one."""
        lines = text.split("\n")
        rows = list(map(str.split, lines))
        marks = "#-" + (header[0][:1] if header else "")
        is_token = np.ones(len(rows), dtype=bool)
        is_break = np.zeros(len(rows), dtype=bool)
        facts_from: dict[int, dict[str, str]] = {0: {}}
        facts: dict[str, str] = {}
        for place in [place for place, row in enumerate(rows) if len(row) != width or row[0][0] in marks]:
            row = rows[place] = _cells(lines[place])
            if not any(row):
                is_break[place] = True
            elif row[0] == DOCUMENT_START:
                is_break[place] = True
                facts = facts_from[place] = facts | {DOCUMENT_START: f"document{place}"}
            elif row[0].startswith("#") and self._is_comment(row, width):
                said = {key_of(key): value.strip() for key, value in COMMENTED_FACT.findall(lines[place])}
                facts = facts_from[place] = facts | {key: said[key] for key in self._wanted if key in said}
            elif row != header:
                continue
            is_token[place] = False
        places = np.flatnonzero(is_token)
        starts = np.flatnonzero(np.diff(np.cumsum(is_break)[places], prepend=-1))
        known = list(facts_from.values())
        latest = np.searchsorted(list(facts_from), places[starts], side="right") - 1
        tokens = list(compress(rows, is_token.tolist()))
        return _Rows(tokens, (places + 1).tolist(), starts.tolist(), [known[each] for each in latest.tolist()])

    def _is_comment(self, row: Row, width: int) -> bool:
        """A hashtag is a token, and has a row like any other."""
        if len(row) != width:
            return True
        if any(map(self._tags.is_tag, row[1:])):
            return False
        if width == 1:
            return self._file.has_answers
        if self._file.has_answers:
            return row[0] in ("#", "#begin", "#end")
        return row[0] == "#" and "=" in "".join(row)

    # A table that has a column of single tokens.

    def _has_a_row_for_each_token(self, table: Table) -> bool:
        """Whether a table's header calls one column token or word."""
        header = list(table.header or ())
        if table.roles or self._token_column_by_name(header) is None:
            return False
        answers = table.sample(self._tag_column(table, header, len(header)))
        return not any(len(tags_in(cell)) > 1 for cell in answers)

    def _sentences_of(self, table: Table) -> Table:
        """A sentence ends at a blank row, or where its number changes."""
        header = list(table.header or ())
        numbers = self._sentence_numbers(table)
        scanned = _Rows()
        current = None
        for line, number, *row in zip(table.lines.tolist(), numbers, *table.columns, strict=True):
            if not "".join(row).strip():
                current = None
                continue
            if current is None or number not in ("", current):
                scanned.starts.append(len(scanned.rows))
                scanned.facts.append({})
                current = number
            scanned.rows.append([cell.strip() for cell in row])
            scanned.lines.append(line)
        return self._sentences(table, scanned, header, len(header))

    def _sentence_numbers(self, table: Table) -> list[str]:
        for title, cells in zip(table.header or (), table.columns, strict=False):
            numbers = [cell.strip() for cell in cells[:JUDGED_ROWS]]
            recurs = 2 * sum(one == other for one, other in pairwise(numbers)) > len(numbers)
            if bare_name(title) in SENTENCE_NAMES or (self._file.hints.role_of(title) == "id" and recurs):
                return [cell.strip() for cell in cells]
        return [""] * len(table)

    # Either, as sentences.

    def _sentences(self, source: Table, scanned: _Rows, header: Row | None, width: int) -> Table:
        rows = scanned.rows
        if not rows:
            raise refuse("has no rows", file=source.name, code="no-rows")
        names = header or self._declared_names(width)
        tag = self._tag_column(source, names, width) if self._file.has_answers else None
        token = self._token_column(names, rows, width, tag)
        tokens = [BLANK] * len(rows) if token is None else _column(rows, token, least=2 if tag else 1)
        tags = [""] * len(rows) if tag is None else _column(rows, -1 if tag == width - 1 else tag)
        is_settled = header or (not self._file.is_run and any(names))
        notes = (*source.notes, *([] if is_settled else self._notes_on_other_tags(rows, names, tags)))
        pieces = replace(
            source, header=("token", "tag"), columns=[tokens, tags], lines=np.array(scanned.lines), notes=notes
        )
        self.found = () if header else _as_declared(width, token, tag)
        columns: dict[str, list[str]] = {}
        if token is not None:
            columns["text"] = [as_text(tokens[start:end]) for start, end in pairwise([*scanned.starts, len(rows)])]
        if not self._file.is_run:
            columns |= self._facts(pieces, scanned, names)
        return gathered(pieces, scanned.starts, columns)

    def _declared_names(self, width: int) -> Row:
        for form in (self._file.format, self._file.gold_format):
            if len(form.columns) == width:
                return list(form.columns)
        return [""] * width

    def _tag_column(self, source: Table, names: Row, width: int) -> int:
        """The last, unless another is named."""
        titles = _titles(names)
        chosen = self._file.label_column
        if key_of(chosen) in _titles([""] * width):
            return _titles([""] * width).index(key_of(chosen))
        if chosen and key_of(chosen) not in titles:
            raise refuse(f"has no column {chosen!r}", suggest(chosen, titles), source.name, code="missing-column")
        declared = key_of(chosen or self._file.format.label)
        named = [column for column, name in enumerate(names) if name and self._file.hints.role_of(name) == "label"]
        if declared in titles and (chosen or not self._file.is_run or len(named) < 2):
            return titles.index(declared)
        if len(named) > 1:
            cause = f"{len(named)} columns could each be the tag"
            raise self._file.two_columns(source, cause, [names[column] for column in named])
        return named[0] if named else width - 1

    def _token_column_by_name(self, names: Row) -> int | None:
        for column, name in enumerate(names):
            if bare_name(name) in TOKEN_NAMES:
                return column
        return None

    def _token_column(self, names: Row, rows: list[Row], width: int, tag: int | None) -> int | None:
        """The first, unless another is named, or the first numbers the tokens or names their document."""
        declared = key_of(self._file.format.text)
        if declared in _titles(names):
            return _titles(names).index(declared)
        named = self._token_column_by_name(names)
        if named is not None:
            return named
        others = [column for column in range(width) if column != tag]
        for column in others[:-1]:
            cells = _column(rows[:JUDGED_ROWS], column)
            recurs = 2 * sum(one == other for one, other in pairwise(cells)) >= len(cells)
            if not all(map(str.isdecimal, cells)) and not recurs:
                return column
        return others[-1] if others else None

    def _notes_on_other_tags(self, rows: list[Row], names: Row, tags: list[str]) -> list[Note]:
        """Where no header or option says which column is meant, and another has other tags of this task."""
        if self._file.label_column or not self._file.has_answers:
            return []
        for column in range(1, len(names)):
            is_of_tags = all(self._tags.read(cell)[0] != UNKNOWN for cell in _column(rows[:JUDGED_ROWS], column))
            if is_of_tags and _column(rows, column) != tags:
                return [Note(f"passed over the tags in column {column + 1}", code=RIVAL_COLUMN)]
        return []

    def _facts(self, pieces: Table, scanned: _Rows, names: Row) -> dict[str, list[str]]:
        """From a column, or else from comments such as `# part = private`. Documents are the groups by default."""
        keys = list(map(key_of, names))
        columns = {}
        for wanted in self._wanted:
            if wanted in keys:
                cells = _column(scanned.rows, keys.index(wanted))
                columns[wanted] = for_each_item(pieces, wanted, cells, scanned.starts)
            elif wanted in scanned.facts[-1]:
                columns[wanted] = [facts.get(wanted, "") for facts in scanned.facts]
            elif wanted == key_of(self._task.group) and DOCUMENT_START in scanned.facts[-1]:
                columns[wanted] = [facts.get(DOCUMENT_START, "document0") for facts in scanned.facts]
        return columns


def _titles(names: Row) -> Row:
    return [key_of(title_of(name, column)) for column, name in enumerate(names)]


def _as_declared(width: int, token: int | None, tag: int | None) -> tuple[str, ...]:
    names = {token: "token", tag: "label"}
    return tuple(names.get(column) or title_of("", column) for column in range(width))


def _column(rows: list[Row], column: int, least: int = 1) -> list[str]:
    """It is blank in a row that is too short to have it, or that has fewer than `least` cells."""
    least = max(least, column + 1)
    if min(map(len, rows)) >= least:
        return list(map(itemgetter(column), rows))
    return [row[column] if len(row) >= least else "" for row in rows]
