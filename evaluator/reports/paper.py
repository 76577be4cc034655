"""What the overview paper of a competition needs: who took part, the data, the rankings, and where systems err."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import mean

import numpy as np

from sharedtask.core.document import Sheet
from sharedtask.evaluator.board import BoardData, BoardRow
from sharedtask.evaluator.reports.confusions import confusion_figure
from sharedtask.evaluator.reports.manuscript import Block, Heading, Picture, Table, manuscript_files
from sharedtask.evaluator.reports.methods import methods
from sharedtask.evaluator.reports.results import commonest
from sharedtask.evaluator.reports.summary import summary_sheet
from sharedtask.evaluator.reports.tables import paper_table
from sharedtask.evaluator.reports.wording import headline, run_names, with_status
from sharedtask.submissions.intake.names import team_key
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

MOST_LABELS_IN_A_TABLE = 40


def paper_files(title: str, boards: Sequence[BoardData], splits: Mapping[str, Sequence[Split]]) -> dict[str, bytes]:
    """The boards are final, and as the public sees them. `splits` has those of each task, by its name."""
    of_tasks = [board for board in boards if not board.averaging]
    blocks: list[Block] = [Heading("Participation"), Table("participation", _participation(of_tasks))]
    blocks += [Heading("Data"), *_label_counts([board.task for board in of_tasks], splits)]
    if len(boards) > 1:
        summary = replace(summary_sheet(boards), title="Each team's score and rank on each board")
        blocks += [Heading("Teams by tasks"), Table("teams-by-tasks", summary)]
    for board in boards:
        blocks += _results(board)
    return manuscript_files(title, blocks)


def _of_teams(rows: Sequence[BoardRow]) -> list[BoardRow]:
    return [row for row in rows if row.status != "baseline"]


def _participation(boards: Sequence[BoardData]) -> Sheet:
    """A team takes part if it has a run that counts. A file for several tasks is a run for each."""
    rows = [[board.task.name, *_counts([board])] for board in boards]
    if len(boards) > 1:
        rows.append(["all", *_counts(boards)])
    header = ["task", "teams", "valid runs", "late runs", "excluded runs"]
    return Sheet(header, rows, "Teams and runs, baselines aside")


def _counts(boards: Sequence[BoardData]) -> list[int]:
    valid = _of_teams([row for board in boards for row in [*board.rows, *board.superseded]])
    teams = {team_key(row.team) for row in valid}
    late = sum(len(board.unranked) for board in boards)
    excluded = sum(len(board.excluded) for board in boards)
    return [len(teams), len(valid), late, excluded]


def _label_counts(tasks: Sequence[Task], splits: Mapping[str, Sequence[Split]]) -> Iterator[Table]:
    """A table for each set of labels, which tasks in several languages share."""
    rows_by_labels: dict[tuple[str, ...], list[list[object]]] = {}
    for task in tasks:
        rows = rows_by_labels.setdefault(kind_of(task).counted_labels, [])
        for split in splits[task.name]:
            rows += _split_rows(task, split)
    for number, (labels, rows) in enumerate(rows_by_labels.items(), 1):
        if not rows:
            continue
        header = ["task", "language", "split", "subset", *labels, "items"]
        sheet = Sheet(header, rows, "Items by split and label, without those that are not scored")
        yield Table(f"labels-{number}", sheet.without_empty_columns(), keys=_keys_of(sheet))


def _keys_of(sheet: Sheet) -> int:
    """How many of the first four columns, which say what a row is, have anything in them."""
    return sum(any(row[column] for row in sheet.rows) for column in range(4))


def _split_rows(task: Task, split: Split) -> Iterator[list[object]]:
    """The split's counts, and under `mean_over` those of each of its values too."""
    assert split.labels is not None
    subsets = {"": split.is_scored}
    if split.strata:
        strata = np.array(split.strata)
        subsets |= {value: split.is_scored & (strata == value) for value in sorted(set(split.strata))}
    for name, inside in subsets.items():
        sizes = kind_of(task).support(split.labels[inside]).tolist()
        yield [task.name, ", ".join(task.languages), split.name, name, *sizes, int(inside.sum())]


def _results(board: BoardData) -> Iterator[Block]:
    name = board.task.name
    yield Heading(f"Results: {board.task.title or name}")
    yield headline(board)
    if not board.rows:
        return
    ranking, *legend = paper_table(board)
    assert isinstance(ranking, Sheet)
    yield Table(f"ranking-{name}", replace(ranking, title=f"The ranking of {name}"), is_whole=True)
    yield from map(str, legend)
    yield methods(board)
    rows = [row for row in board.rows if row.per_label]
    if rows:
        yield Table(f"per-label-{name}", _per_label(board, rows))
    teams = [row for row in _of_teams(rows) if row.confusion]
    if teams:
        caption = f"Confusions on {name}, as shares of each gold label: of the best team, and of all teams together"
        yield Picture(f"confusion-{name}", caption, confusion_figure(teams))


def _per_label(board: BoardData, rows: Sequence[BoardRow]) -> Sheet:
    names = run_names(board)
    support = {label: counts["support"] for label, counts in rows[0].per_label.items()}
    labels = commonest(support, MOST_LABELS_IN_A_TABLE)
    lines: list[list[object]] = []
    for row in rows:
        name = with_status(names[row.file], row.status)
        lines.append([name, *(row.per_label[label]["f1"] for label in labels)])
    if teams := _of_teams(rows):
        lines.append(["mean of the teams", *(mean(row.per_label[label]["f1"] for row in teams) for label in labels)])
    title = f"F1 for each label of {board.task.name}"
    if len(labels) < len(support):
        title += f" (the {len(labels)} commonest)"
    return Sheet(["team", *labels], lines, title, decimals=3)
