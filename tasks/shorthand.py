"""What a task file may say in short: a hierarchy as a file of pairs, and the gold as a list of files."""

from pathlib import Path
from typing import Any

from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.reading.cells import trimmed
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.grid import cut, unix_lines
from sharedtask.reading.source import decode, read_file

PAIR_DELIMITERS = "\t,;| "
PAIR_HEADERS = (["parent", "child"], ["child", "parent"])


def written_out(table: dict[str, Any], file: str, path: Path | None) -> tuple[dict[str, Any], Path | None]:
    """The keys as the schema has them, and the file that the hierarchy was read from, if any."""
    table = dict(table)
    hierarchy_file = None
    if isinstance(table.get("hierarchy"), str):
        if path is None:
            raise refuse("hierarchy names a file, and the task has no folder", file=file, code="bad-hierarchy")
        hierarchy_file = path.parent / table["hierarchy"]
        table["hierarchy"] = _children_in(hierarchy_file)
    hierarchy = table.get("hierarchy")
    if "labels" not in table and _is_a_table_of_lists(hierarchy):
        names = [str(name) for parent, children in table["hierarchy"].items() for name in (parent, *children)]
        table["labels"] = list(dict.fromkeys(names))
    if isinstance(table.get("splits"), dict):
        table["splits"] = {name: _with_one_gold(keys) for name, keys in table["splits"].items()}
    return table, hierarchy_file


def _is_a_table_of_lists(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(each, list) for each in value.values())


def _with_one_gold(keys: Any) -> Any:
    if not isinstance(keys, dict) or not isinstance(keys.get("gold"), list) or not keys["gold"]:
        return keys
    first, *others = keys["gold"]
    return keys | {"gold": first, "more_gold": others}


def _children_in(path: Path) -> dict[str, list[str]]:
    """Each line has a parent and then its child, unless a header says otherwise. A lone name is a top label."""
    rows = _rows_of(path)
    header = [cell.casefold() for cell in next(iter(rows.values()), [])]
    if header in PAIR_HEADERS:
        del rows[min(rows)]
    if too_wide := [line for line, row in rows.items() if len(row) > 2]:
        remedy = "Write a parent, a tab and its child on each line"
        raise SharedTaskError(Problem("is not a list of pairs", remedy, str(path), too_wide, code="bad-hierarchy"))
    children: dict[str, list[str]] = {}
    for row in rows.values():
        if header == PAIR_HEADERS[1]:
            row.reverse()
        parent, *child = filter(None, row)
        children.setdefault(parent, []).extend(child)
    if not children:
        raise refuse("is empty", file=str(path), code="bad-hierarchy")
    return children


def _rows_of(path: Path) -> dict[int, Row]:
    """The rows that are not blank, by their lines."""
    text = unix_lines(decode(read_file(path)).text)
    delimiter = next((mark for mark in PAIR_DELIMITERS if mark in text), "\t")
    grid = cut(text, Dialect(delimiter, quoting=True), str(path), lambda _: False)
    rows = [trimmed([cell.strip() for cell in row]) for row in grid.head(len(grid.widths))]
    return {line: row for line, row in zip(grid.lines.tolist(), rows, strict=True) if row}
