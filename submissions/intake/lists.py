"""Reading the organiser's own lists: a manifest, Codabench's submissions, or accounts and their teams."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sharedtask.core.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.reading.cells import fold, is_comment
from sharedtask.reading.hints import Hints
from sharedtask.reading.reader import Source, read_table
from sharedtask.reading.table import Table
from sharedtask.submissions.intake.list_columns import KNOWN_NAMES, column_keys, unused_columns, zone_in_header
from sharedtask.tasks.data.texts import depends_on_code_page

STATUSES = {
    "": "",
    "ranked": "",
    "baseline": "baseline",
    "withdrawn": "withdrawn",
    "disqualified": "withdrawn",
    "late": "late",
    "accepted": "accepted",
}
ANSWERS = {
    **dict.fromkeys(["", "0", "no", "n", "false"], False),
    **dict.fromkeys(["1", "yes", "y", "true", "x"], True),
}


@dataclass(frozen=True)
class ListRow:
    """One row of a list. Its readers blame the list and the line. `unused` names the list's other columns."""

    file: str
    line: int
    cells: Mapping[str, str]
    unused: tuple[str, ...] = ()

    def __getitem__(self, key: str) -> str:
        cell = self.cells.get(key, "")
        if cell == "NA" and key not in ("file", "team", "account"):  # How R writes a blank.
            return ""
        return cell

    def fault(self, cause: str, remedy: str, key: str, *, code: str) -> SharedTaskError:
        """The error for this row, which quotes its cell under `key`."""
        examples = [self[key]] if self[key] else []
        return SharedTaskError(Problem(cause, remedy, self.file, [self.line], examples, code=code))

    def required(self, key: str) -> str:
        """A cell that may not be blank."""
        if not self[key]:
            raise self.fault(f"the {key} is blank", "Fill it in", key, code="blank-cell")
        return self[key]

    def status(self) -> str:
        """The row's status, if it has one. Withdrawn and baseline may each have a column of their own."""
        status = fold(self["status"])
        if status not in STATUSES:
            remedy = suggest(status, ["baseline", "withdrawn", "disqualified", "late", "accepted"])
            raise self.fault("unknown status", remedy, "status", code="unknown-status")
        for each in ("withdrawn", "baseline"):
            if STATUSES[status] == each or self.says_yes(each):
                return each
        return STATUSES[status]

    def says_yes(self, key: str) -> bool:
        """The answer in a column of yes and no, where a blank is no."""
        answer = fold(self[key])
        if answer not in ANSWERS:
            raise self.fault(f"{key} is neither yes nor no", "Write yes, or leave it blank", key, code="not-yes-or-no")
        return ANSWERS[answer]


def read_list(source: Source, what: str, *forms: Sequence[str]) -> list[ListRow]:
    """The rows of a list that has all the columns of one of `forms`."""
    table = read_table(source, Hints(names=KNOWN_NAMES), what)
    keys = column_keys(table)
    if not any(set(form) <= set(keys) for form in forms):
        remedy = f"It needs a header with the columns {','.join(forms[0])}"
        raise refuse(f"is not a {what}", remedy, table.name, code="not-a-list")
    unused = unused_columns(table, keys)
    _refuse_a_guessed_encoding(table, keys)
    rows = _rows_of(table, keys, unused)
    overlong = [row.line for row in rows if row.line in table.overlong]
    if overlong:
        cause = "more fields than the header has"
        raise SharedTaskError(Problem(cause, "Quote the field", table.name, overlong, code="overlong-rows"))
    if not rows:
        raise refuse("has a header but no rows", file=table.name, code="no-rows")
    return rows


def _refuse_a_guessed_encoding(table: Table, keys: list[str]) -> None:
    used = [column for column, key in zip(table.columns, keys, strict=True) if key]
    if table.origin.encoding_guessed and any(map(depends_on_code_page, used)):
        cause = "is not UTF-8, and its encoding decides how its names read: as Western, Arabic or other letters"
        raise refuse(cause, "Save it as CSV in UTF-8, or as xlsx", table.name, code="not-utf8")


def _rows_of(table: Table, keys: list[str], unused: tuple[str, ...]) -> list[ListRow]:
    """The rows that are neither blank nor remarks."""
    defaults = {"timezone": zone_in_header(table, keys)}
    typed_rows = zip(*table.columns, strict=True)
    rows = []
    for line, typed in zip(table.lines.tolist(), typed_rows, strict=True):
        cells = [unicodedata.normalize("NFC", cell).strip() for cell in typed]
        if not any(cells) or _is_remark(cells):
            continue
        by_key = defaults | dict(zip(keys, cells, strict=True))
        rows.append(ListRow(table.name, line, _with_one_time(by_key), unused))
    return rows


def _is_remark(cells: list[str]) -> bool:
    """A file may be called #1.csv, so a remark has a space after its mark, or nothing beside it."""
    first, *others = cells
    if not is_comment(first):
        return False
    return first.startswith("# ") or not any(others)


def _with_one_time(cells: dict[str, str]) -> dict[str, str]:
    """A column called time holds the whole time, or the hour of the day in another column."""
    if "time" not in cells:
        return cells
    time = cells["time"]
    if "submitted" not in cells:
        return cells | {"submitted": time}
    if not cells["submitted"]:
        return cells
    day = cells["submitted"].removesuffix(" 00:00:00")
    if ":" in time and ":" not in day:
        return cells | {"submitted": f"{day} {time}"}
    return cells
