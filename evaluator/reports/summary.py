"""The table of teams by tasks, which opens a competition's site and its paper."""

from collections.abc import Sequence
from typing import NamedTuple

from sharedtask.core.document import Sheet
from sharedtask.evaluator.board import BoardData, BoardRow
from sharedtask.evaluator.reports.wording import with_status
from sharedtask.submissions.intake.names import team_key


class TeamLine(NamedTuple):
    """A team or a baseline, with its best ranked row on each board, or None."""

    team: str
    status: str
    cells: list[BoardRow | None]


def team_lines(boards: Sequence[BoardData]) -> list[TeamLine]:
    """In the order of the first overall board. Teams that it does not rank follow, by name."""
    lines: dict[tuple[str, str], TeamLine] = {}
    for column, board in enumerate(boards):
        for row in board.rows:
            empty = TeamLine(row.team, row.status, [None] * len(boards))
            line = lines.setdefault((team_key(row.team), row.status), empty)
            line.cells[column] = line.cells[column] or row
    ranked = [column for column, board in enumerate(boards) if board.averaging and board.rows]

    def order(line: TeamLine) -> tuple[int, str]:
        row = line.cells[ranked[0]] if ranked else None
        position = row.position if row else None
        return position or len(lines) + 1, line.team.casefold()

    return sorted(lines.values(), key=order)


def summary_sheet(boards: Sequence[BoardData]) -> Sheet:
    """Each team's score and rank on each board."""
    rows = []
    for line in team_lines(boards):
        name = with_status(line.team, line.status)
        rows.append([name, *(_cell(board, row) for board, row in zip(boards, line.cells, strict=True))])
    return Sheet(["team", *(board.task.name for board in boards)], rows)


def _cell(board: BoardData, row: BoardRow | None) -> str:
    if row is None:
        return ""
    return f"{board.measure.text(row.score)} ({row.rank})"
