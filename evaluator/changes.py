"""What moved between two results.json files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sharedtask.core.document import Document, Report, Sheet
from sharedtask.core.errors import count, refuse
from sharedtask.evaluator.board import RESULTS_VERSION
from sharedtask.reading.source import decode, read_file


@dataclass(frozen=True)
class Standing:
    team: str
    file: str
    score: float
    rank: int


@dataclass(frozen=True)
class Change:
    """`old` is None for a row that joined the board, and `new` for one that left it."""

    old: Standing | None
    new: Standing | None


@dataclass(frozen=True, repr=False)
class Changes(Report):
    """`conditions` holds the parts of the signature that differ, as (old, new)."""

    changes: tuple[Change, ...]
    unchanged: int
    conditions: dict[str, tuple[str, str]]

    def to_dict(self) -> dict[str, Any]:
        changes = [{side: row and vars(row) for side, row in vars(change).items()} for change in self.changes]
        return {"changes": changes, "unchanged": self.unchanged, "conditions": self.conditions}

    def document(self) -> Document:
        lines = [f"{count(len(self.changes), 'row')} changed, {self.unchanged:,} did not."]
        lines += [
            f"The {key} differs: {old or 'none'}, now {new or 'none'}." for key, (old, new) in self.conditions.items()
        ]
        header = ["team", "old rank", "new rank", "old score", "new score", "change", "run"]
        return ["\n".join(lines), *[Sheet(header, list(map(_cells, self.changes)))] * bool(self.changes)]


def _cells(change: Change) -> list[object]:
    old, new = change.old, change.new
    if old and new:
        run = new.file if old.file == new.file else f"{old.file}, now {new.file}"
        return [new.team, old.rank, new.rank, old.score, new.score, f"{new.score - old.score:+.4f}", run]
    if new:
        return [new.team, None, new.rank, None, new.score, None, f"{new.file} joined"]
    return [old.team, old.rank, None, old.score, None, None, f"{old.file} left"] if old else []


def changes_between(old_path: Path, new_path: Path) -> Changes:
    """Rows are matched by team, or by file where a team has several."""
    (old, before), (new, after) = _read(old_path), _read(new_path)
    by_team = all(len({row.team for row in rows}) == len(rows) for rows in (old, new))
    was, now = ({row.team if by_team else row.file: row for row in rows} for rows in (old, new))
    pairs = [Change(was.get(key), now.get(key)) for key in now | was]
    moved = tuple(change for change in pairs if _rounded(change.old) != _rounded(change.new))
    conditions = {key: (before.get(key, ""), after.get(key, "")) for key in before | after}
    return Changes(
        moved, len(pairs) - len(moved), {key: pair for key, pair in conditions.items() if pair[0] != pair[1]}
    )


def _rounded(row: Standing | None) -> tuple[str, float, int] | None:
    return (row.file, round(row.score, 12), row.rank) if row else None


def _read(path: Path) -> tuple[list[Standing], dict[str, str]]:
    blob = read_file(path / "results.json" if path.is_dir() else path)
    try:
        results = json.loads(decode(blob).text)
        if results["format_version"] > RESULTS_VERSION:
            raise refuse("was written by a newer release", "Upgrade sharedtask", blob.name)
        rows = [Standing(str(r["team"]), str(r["file"]), float(r["score"]), int(r["rank"])) for r in results["rows"]]
        return rows, dict(field.split(":", 1) for field in results.get("signature", "").split("|") if ":" in field)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise refuse("is not the results.json of a leaderboard", file=blob.name) from error
