"""A board as tables: for the terminal, for a paper, and as plain data."""

from typing import TYPE_CHECKING

from sharedtask.core.document import Document, Sheet
from sharedtask.core.errors import count
from sharedtask.evaluator.ranking import merit
from sharedtask.evaluator.reports.results import interval_text, scope_text
from sharedtask.evaluator.reports.wording import headline, p_text, run_names, verdict
from sharedtask.tasks.kinds.classification.metrics import METRICS, metric_names
from sharedtask.tasks.task import PublishedRow

if TYPE_CHECKING:
    from sharedtask.evaluator.board import Board, BoardRow


def secondary_names(board: "Board") -> list[str]:
    return [name for name in metric_names(board.task)[1:] if any(name in row.metrics for row in board.rows)]


def shows_position(board: "Board") -> bool:
    """Under dense or rounded ranks a rank says little about the position, which is what the rank interval bounds."""
    return board.task.ranking.ties == "dense" or board.task.ranking.decimals is not None


def span_text(span: tuple[int, int] | None) -> str:
    return "" if span is None else str(span[0]) if span[0] == span[1] else f"{span[0]}–{span[1]}"


def with_published(board: "Board", rows: "list[BoardRow]") -> "list[BoardRow | PublishedRow]":
    """The rows among the published ones, compared at the printed precision. A published row wins a tie."""
    decimals = None
    if board.published:
        decimals = board.task.published.decimals
    elif board.task.ranking.ties == "ordinal":
        decimals = board.task.ranking.decimals
    merged: list[BoardRow | PublishedRow] = [*board.published, *rows]
    return sorted(merged, key=lambda row: -merit(board.task, row.score or 0.0, decimals))


def rank_text(board: "Board", row: "BoardRow | PublishedRow") -> str:
    """Among published rows, a run shows the place that it would have had, in brackets."""
    if board.published and not isinstance(row, PublishedRow):
        return f"({row.place.rank})" if row.place and row.place.rank else ""
    return str(row.rank or "")


def published_name(row: PublishedRow) -> str:
    return f"{row.team} ({row.run})" if row.run else row.team


def ranking_sheet(board: "Board", secondary: list[str]) -> Sheet:
    names, beats_baseline = run_names(board), _beats_baseline(board)
    rows: list[dict[str, object]] = []
    for row in with_published(board, list(board.rows)):
        cells: dict[str, object] = {"rank": rank_text(board, row)}
        if isinstance(row, PublishedRow):
            rows.append(
                cells
                | {
                    "team": f"{published_name(row)} [published]",
                    "score": f"{row.score:.{board.task.published.decimals}f}",
                }
            )
            continue
        marks = "†" * bool(row.level_with_leader and row.position != 1) + "*" * (row.file in beats_baseline)
        cells |= {
            "position": row.position if shows_position(board) else None,
            "rank interval": span_text(row.rank_interval),
        }
        cells |= {"team": names[row.file] + " [baseline]" * (row.status == "baseline"), "score": row.score, "": marks}
        rows.append(
            cells | {"95% interval": interval_text(row.interval)} | {name: row.metrics.get(name) for name in secondary}
        )
    keys = ["rank", "position", "rank interval", "team", "score", "", "95% interval", *secondary]
    titles = {"score": METRICS[board.metric].title} | {name: METRICS[name].title for name in secondary}
    sheet = Sheet([titles.get(key, key) for key in keys], [[row.get(key) for key in keys] for row in rows])
    return sheet.without_empty_columns()


def _beats_baseline(board: "Board") -> set[str]:
    best = next((row.file for row in board.rows if row.status == "baseline"), None)
    verdicts = [board.better_first(pair) for pair in board.pairs if best in (pair.a, pair.b) and pair.significant]
    return {better for better, worse in verdicts if worse == best}


def legend(board: "Board") -> list[str]:
    marks = ["† not significantly worse than the leader."] * any(row.level_with_leader for row in board.rows[1:])
    marks += ["* significantly better than the best baseline."] * bool(_beats_baseline(board))
    marks += ["(n) the place that a run would have had; published rows are not tested."] * bool(board.published)
    return [" ".join(marks)] * bool(marks)


def _opening(board: "Board") -> str:
    facts = [board.task.name]
    if board.phase:
        facts.append(f"phase {board.phase}")
    if board.rows:
        by_unit = f" in {count(board.units, board.unit)}" if board.unit != "item" else ""
        facts.append(scope_text(board.split, board.part, board.items) + by_unit)
    return f"{', '.join(facts)}\n{headline(board)}"


def board_document(board: "Board") -> Document:
    parts: list[str | Sheet] = [_opening(board)]
    if board.rows:
        parts += [ranking_sheet(board, []), *legend(board)]
    if board.excluded:
        rows = [[each.file, each.reason, "not on the site" if each.private else ""] for each in board.excluded]
        parts.append(Sheet(["file", "reason", ""], rows, "Excluded").without_empty_columns())
    ending = (
        f"Files: {len(board.rows):,} counted, {len(board.superseded):,} superseded, {len(board.excluded):,} excluded."
    )
    if board.signature:
        ending += f"\nSignature: {board.signature}"
    return [*parts, ending]


def comparison_document(board: "Board") -> Document:
    names = run_names(board)
    rows = [
        [
            verdict(board, pair, names),
            f"{pair.difference:+.4f}",
            interval_text(pair.interval),
            p_text(pair.p),
            p_text(pair.p_adjusted),
        ]
        for pair in board.pairs
    ]
    pairs = Sheet([f"verdict at alpha {board.settings.alpha}", "difference", "95% interval", "p", "adjusted p"], rows)
    return [
        _opening(board),
        ranking_sheet(board, []),
        *legend(board),
        *[pairs] * bool(rows),
        f"Signature: {board.signature}",
    ]


def paper_table(board: "Board") -> Document:
    return [ranking_sheet(board, secondary_names(board)[:2]), *legend(board)]


def results_sheet(board: "Board") -> Sheet:
    """Every figure of the ranking, unrounded, a column each."""
    secondary = secondary_names(board)
    header = [
        "rank",
        "team",
        "file",
        "status",
        board.metric,
        "low",
        "high",
        "best_rank",
        "worst_rank",
        "level_with_leader",
    ]
    rows = [
        [
            row.rank,
            row.team,
            row.file,
            row.status,
            row.score,
            *(row.interval or [None] * 2),
            *(row.rank_interval or [None] * 2),
            row.level_with_leader,
            *map(row.metrics.get, secondary),
        ]
        for row in board.rows
    ]
    return Sheet([*header, *secondary], rows)
