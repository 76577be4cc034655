"""A board's tables: for the terminal, for a paper, and as plain data."""

from collections.abc import Sequence

from sharedtask.core.document import Document, Sheet
from sharedtask.core.figures import figure
from sharedtask.evaluator.board import BoardData, BoardRow
from sharedtask.evaluator.ranking import merit
from sharedtask.evaluator.reports.results import interval_text, score_text
from sharedtask.evaluator.reports.wording import better_first, p_text, run_names, verdict, with_status
from sharedtask.tasks.task import PublishedRow

AnyRow = BoardRow | PublishedRow
SECONDARY_IN_A_PAPER = 2


def secondary_names(board: BoardData) -> list[str]:
    """The secondary metrics that some row has."""
    return [name for name in board.kind.metric_names[1:] if any(name in row.metrics for row in board.rows)]


def averaged_tasks(board: BoardData) -> tuple[str, ...]:
    """The tasks of an overall board, and none for any other."""
    if board.averaging is None:
        return ()
    return board.averaging.overall.tasks


def shows_position(board: BoardData) -> bool:
    """Under dense or rounded ranks a rank says little about the position, which is what the rank interval bounds."""
    return board.task.ranking.ties == "dense" or board.task.ranking.decimals is not None


def span_text(span: tuple[int, int] | None) -> str:
    """A range of positions, from the first to the last."""
    if span is None:
        return ""
    first, last = span
    if first == last:
        return str(first)
    return f"{first}–{last}"


def with_published(board: BoardData, rows: Sequence[BoardRow]) -> list[AnyRow]:
    """The rows among the published ones, compared at the printed precision. A published row wins a tie."""
    decimals = None
    if board.published:
        decimals = board.task.published.decimals
    elif board.task.ranking.ties == "ordinal":
        decimals = board.task.ranking.decimals
    metric = board.measure
    merged: list[AnyRow] = [*board.published, *rows]
    return sorted(merged, key=lambda row: -merit(metric, row.score or 0.0, decimals))


def rank_text(board: BoardData, row: AnyRow) -> str:
    """Among published rows, a run shows the place that it would have had, in brackets."""
    if isinstance(row, PublishedRow) or not board.published:
        return str(row.rank or "")
    if row.place and row.place.rank:
        return f"({row.place.rank})"
    return ""


def ranking_sheet(board: BoardData, secondary: Sequence[str] = ()) -> Sheet:
    """The ranking as people read it, with these other metrics."""
    kind = board.kind
    names = run_names(board)
    starred = _beats_baseline(board)
    titles = {name: name for name in ("rank", "position", "rank interval", "team")}
    titles |= {"score": board.measure.title, "marks": "", "interval": "95% interval"}
    titles |= {name: kind.plain_metric(name).title for name in secondary}
    titles |= {f"task {name}": name for name in averaged_tasks(board)}
    rows = []
    for row in with_published(board, [*board.rows, *board.unranked]):
        if isinstance(row, PublishedRow):
            cells = _published_cells(board, row)
        else:
            cells = _run_cells(board, row, names.get(row.file, row.team), is_starred=row.file in starred)
            cells |= {name: score_text(kind.plain_metric(name), row.metrics.get(name)) for name in secondary}
            cells |= {f"task {name}": figure(score) for name, score in row.tasks.items()}
        cells["rank"] = rank_text(board, row)
        rows.append([cells.get(key) for key in titles])
    return Sheet(list(titles.values()), rows).without_empty_columns()


def _published_cells(board: BoardData, row: PublishedRow) -> dict[str, str]:
    name = f"{row.team} ({row.run})" if row.run else row.team
    return {"team": f"{name} [published]", "score": f"{row.score:.{board.task.published.decimals}f}"}


def _run_cells(board: BoardData, row: BoardRow, name: str, *, is_starred: bool) -> dict[str, str]:
    metric = board.measure
    name = with_status(name, row.status)
    marks = ""
    if row.level_with_leader and row.position != 1:
        marks += "†"
    if is_starred:
        marks += "*"
    cells = {
        "rank interval": span_text(row.rank_interval),
        "team": name,
        "score": metric.text(row.score),
        "marks": marks,
        "interval": interval_text(row.interval, metric.decimals(row.score)),
    }
    if shows_position(board):
        cells["position"] = str(row.position or "")
    return cells


def _beats_baseline(board: BoardData) -> set[str]:
    """The files that are significantly better than the best baseline."""
    baselines = [row for row in board.rows if row.status == "baseline"]
    if not baselines:
        return set()
    metric = board.measure
    best = max(baselines, key=lambda row: merit(metric, row.score)).file  # Time may have put a worse one first.
    verdicts = [better_first(metric, pair) for pair in board.pairs if pair.significant and best in (pair.a, pair.b)]
    return {better for better, worse in verdicts if worse == best}


def legend(board: BoardData) -> list[str]:
    """A paragraph on the marks that the ranking has, or none."""
    marks = []
    if any(row.level_with_leader for row in board.rows[1:]):
        marks.append("† not significantly worse than the leader.")
    if _beats_baseline(board):
        marks.append("* significantly better than the best baseline.")
    if board.unranked:
        marks.append("Late runs take no rank, and no part in the tests.")
    if board.published:
        marks.append("(n) the place that a run would have had; published rows are not tested.")
    return [" ".join(marks)] if marks else []


def pairs_sheet(board: BoardData) -> Sheet:
    """Every pair's verdict and figures."""
    metric = board.measure
    names = run_names(board)
    sizes = {row.file: abs(row.score) for row in board.rows}
    rows = []
    for pair in board.pairs:
        decimals = metric.decimals(max(sizes[pair.a], sizes[pair.b]))
        difference = figure(pair.difference, decimals, signed=True)
        interval = interval_text(pair.interval, decimals)
        rows.append([verdict(metric, pair, names), difference, interval, p_text(pair.p), p_text(pair.p_adjusted)])
    return Sheet([f"verdict at alpha {board.settings.alpha}", "difference", "95% interval", "p", "adjusted p"], rows)


def excluded_sheet(board: BoardData) -> Sheet:
    """The files that are not ranked, and why."""
    rows = []
    for each in board.excluded:
        remark = "not on the site" if each.private else ""
        rows.append([each.file, each.reason, remark])
    if board.averaging:
        return Sheet(["team", "reason"], [row[:2] for row in rows], "Not ranked")
    return Sheet(["file", "reason", ""], rows, "Excluded").without_empty_columns()


def paper_table(board: BoardData) -> Document:
    """The ranking for an overview paper."""
    return [ranking_sheet(board, secondary_names(board)[:SECONDARY_IN_A_PAPER]), *legend(board)]


def results_sheet(board: BoardData) -> Sheet:
    """Every figure of the ranking, unrounded, a column each."""
    secondary = secondary_names(board)
    header = ["rank", "team", "file", "status", board.metric]
    header += ["low", "high", "best_rank", "worst_rank", "level_with_leader", *secondary, *averaged_tasks(board)]
    rows = []
    for row in [*board.rows, *board.unranked]:
        cells: list[object] = [row.rank, row.team, row.file, row.status, row.score]
        cells += row.interval or (None, None)
        cells += row.rank_interval or (None, None)
        cells.append(row.level_with_leader)
        cells += map(row.metrics.get, secondary)
        cells += map(row.tasks.get, averaged_tasks(board))
        rows.append(cells)
    return Sheet(header, rows)
