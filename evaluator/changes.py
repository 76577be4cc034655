"""What moved between two results.json files."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median
from typing import Any

from sharedtask.core.document import Document, Report, Sheet
from sharedtask.core.errors import count, refuse
from sharedtask.core.figures import decimals_for, figure
from sharedtask.evaluator.board import RESULTS_VERSION
from sharedtask.reading.source import decode, read_file

NOISE = 1e-12
"""Scores that differ by less than this share of their size are equal, but for rounding."""
HEADER = ("team", "old rank", "new rank", "old score", "new score", "change", "run")


@dataclass(frozen=True)
class Standing:
    """What `diff` compares of a board's row."""

    team: str
    file: str
    score: float
    rank: int


Results = tuple[list[Standing], dict[str, str]]
"""A board's rows, and the fields of its signature."""


@dataclass(frozen=True)
class Change:
    """`old` is None for a row that joined the board, and `new` for one that left it."""

    old: Standing | None
    new: Standing | None

    @property
    def is_real(self) -> bool:
        """Whether anything but rounding sets the two apart."""
        if self.old is None or self.new is None:
            return True
        if (self.old.file, self.old.rank) != (self.new.file, self.new.rank):
            return True
        return not math.isclose(self.old.score, self.new.score, rel_tol=NOISE)


@dataclass(frozen=True, repr=False)
class Changes(Report):
    """`conditions` holds the parts of the signature that differ, as (old, new). Scores are shown to `decimals`."""

    changes: tuple[Change, ...]
    unchanged: int
    conditions: dict[str, tuple[str, str]]
    decimals: int

    def to_dict(self) -> dict[str, Any]:
        return {"changes": list(map(asdict, self.changes)), "unchanged": self.unchanged, "conditions": self.conditions}

    def document(self) -> Document:
        lines = [f"{count(len(self.changes), 'row')} changed, {self.unchanged:,} did not."]
        for key, (old, new) in self.conditions.items():
            lines.append(f"The {key} differs: {old or 'none'}, now {new or 'none'}.")
        if not self.changes:
            return ["\n".join(lines)]
        rows = [[cells.get(name) for name in HEADER] for cells in map(self._cells, self.changes)]
        return ["\n".join(lines), Sheet(HEADER, rows)]

    def _cells(self, change: Change) -> dict[str, object]:
        old = change.old
        new = change.new
        cells: dict[str, object] = {}
        if old:
            cells |= {"team": old.team, "run": f"{old.file} left"}
            cells |= {"old rank": old.rank, "old score": figure(old.score, self.decimals)}
        if new:
            cells |= {"team": new.team, "run": f"{new.file} joined"}
            cells |= {"new rank": new.rank, "new score": figure(new.score, self.decimals)}
        if old and new:
            cells["change"] = figure(new.score - old.score, self.decimals, signed=True)
            cells["run"] = new.file if old.file == new.file else f"{old.file}, now {new.file}"
        return cells


@dataclass(frozen=True, repr=False)
class ChangesByBoard(Report):
    """What moved on each board of a site that has several. A board that only one of the sites has counts as empty."""

    boards: dict[str, Changes]

    def to_dict(self) -> dict[str, Any]:
        return {"boards": {name: changes.to_dict() for name, changes in self.boards.items()}}

    def document(self) -> Document:
        parts: list[str | Sheet] = []
        for name, changes in self.boards.items():
            opening, *tables = changes.document()
            parts += [f"{name}: {opening}", *tables]
        return parts


def changes_between(old_path: Path, new_path: Path) -> Changes | ChangesByBoard:
    """Between two results.json files, or two sites."""
    old_files = _files_by_board(old_path)
    new_files = _files_by_board(new_path)
    if not old_files and not new_files:
        return _changes(_read(old_path), _read(new_path))
    if not old_files or not new_files:
        cause = "one site has a folder for each board, and the other has not"
        raise refuse(cause, "Give the two results.json files", code="not-results", usage=True)
    boards = {}
    for name in new_files | old_files:
        old = _read(old_files[name]) if name in old_files else ([], {})
        new = _read(new_files[name]) if name in new_files else ([], {})
        boards[name] = _changes(old, new)
    return ChangesByBoard(boards)


def _files_by_board(site: Path) -> dict[str, Path]:
    """The results of each board, if the site has a folder for each."""
    if not site.is_dir() or (site / "results.json").exists():
        return {}
    return {path.parent.name: path for path in sorted(site.glob("*/results.json"))}


def _changes(old_results: Results, new_results: Results) -> Changes:
    """Rows are matched by team, or by file where a team has several."""
    old_rows, before = old_results
    new_rows, after = new_results
    key = "team" if _has_one_row_a_team(old_rows) and _has_one_row_a_team(new_rows) else "file"
    was = {getattr(row, key): row for row in old_rows}
    now = {getattr(row, key): row for row in new_rows}
    matched = [Change(was.get(name), now.get(name)) for name in now | was]
    moved = tuple(change for change in matched if change.is_real)
    conditions = {}
    for name in before | after:
        old = before.get(name, "")
        new = after.get(name, "")
        if old != new:
            conditions[name] = (old, new)
    sizes = [abs(row.score) for row in [*old_rows, *new_rows]]
    usual_size = median(sizes) if sizes else 0
    return Changes(moved, len(matched) - len(moved), conditions, decimals_for(usual_size))


def _has_one_row_a_team(rows: list[Standing]) -> bool:
    return len({row.team for row in rows}) == len(rows)


def _read(path: Path) -> Results:
    if path.is_dir():
        path /= "results.json"
    blob = read_file(path)
    try:
        results = json.loads(decode(blob).text)
        if results["format_version"] > RESULTS_VERSION:
            raise refuse("was written by a newer release", "Upgrade sharedtask", blob.name, code="newer-format")
        fields = results.get("signature", "").split("|")
        return list(map(_standing, results["rows"])), dict(field.split(":", 1) for field in fields if ":" in field)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise refuse("is not the results.json of a leaderboard", file=blob.name, code="not-results") from error


def _standing(row: dict[str, Any]) -> Standing:
    score = float(row["score"])
    if not math.isfinite(score):
        raise ValueError("a score is not a number")
    return Standing(str(row["team"]), str(row["file"]), score, int(row["rank"]))
