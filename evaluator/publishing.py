"""The board as the public sees it. Every field is listed here, so a new one stays private until it is added."""

from dataclasses import replace

from sharedtask.evaluator.board import BoardData, BoardRow
from sharedtask.evaluator.secrecy import Disclosure


def public_board(board: BoardData, shown: Disclosure) -> BoardData:
    """The board with only what is `shown`."""
    conditions = dict(board.conditions)
    if not shown.details:
        conditions.pop("gold", None)
    return BoardData(
        task=board.task,
        split=board.split,
        part=board.part,
        items=board.items,
        unit=board.unit,
        units=board.units,
        settings=board.settings,
        conditions=conditions,
        rows=tuple(_public_row(board, row, shown) for row in board.rows),
        pairs=board.pairs,
        superseded=tuple(_public_row(board, row, shown) for row in board.superseded),
        unranked=tuple(_public_row(board, row, shown) for row in board.unranked),
        averaging=board.averaging,
        excluded=tuple(each for each in board.excluded if not each.private),
        published=board.published,
        phase=board.phase,
        final=board.final,
        why_empty=board.why_empty,
        notes=board.public_notes,
    )


def _public_row(board: BoardData, row: BoardRow, shown: Disclosure) -> BoardRow:
    names = [board.metric] if board.averaging else shown.metrics(board.task)
    public = BoardRow(
        score=row.score,
        metrics={name: row.metrics[name] for name in names if name in row.metrics},
        per_label={},
        confusion={},
        details=(),
        team=row.team,
        file=row.file,
        status=row.status,
        interval=row.interval,
        rank=row.rank,
        position=row.position,
        rank_interval=row.rank_interval,
        level_with_leader=row.level_with_leader,
        place=row.place,
        mapping=row.mapping,
        notes=row.notes,
        tasks=row.tasks,
    )
    if not shown.details:
        return public
    return replace(public, per_label=row.per_label, confusion=row.confusion, details=row.details, parts=row.parts)
