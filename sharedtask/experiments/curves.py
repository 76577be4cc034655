"""ROC and learning curves, as PNG, PDF or SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sharedtask.core.document import printable
from sharedtask.core.errors import choose, refuse
from sharedtask.evaluator.population import population_of
from sharedtask.evaluator.reports.drawing import UNDATED, drawing, figure_bytes
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAMED_LINES = 12


@dataclass(frozen=True)
class Plot:
    """Named lines, each as its x and y values. `square` is for rates against rates, and adds the diagonal."""

    title: str
    x_label: str
    y_label: str
    lines: Mapping[str, tuple[Sequence[float], Sequence[float]]]
    square: bool = False


def check_plot_path(path: Path) -> None:
    choose(UNDATED, path.suffix.lower(), "kind of plot file")


def roc_plot(task: Task, split: Split, run: Run) -> Plot:
    """On the part that decides the ranks: the positive class of a binary task, or else each label against the rest."""
    from sklearn.metrics import auc, roc_curve

    population = population_of(task, split)
    scores, gold = run.take(population.rows).scores, population.gold
    kind = kind_of(task)
    lines = {}
    for column, code in enumerate(kind.score_columns):
        label, truth = task.labels[code], kind.has_label(gold, code)
        if scores is not None and 0 < truth.sum() < len(truth):
            false, true, _ = roc_curve(truth, scores[:, column])
            lines[f"label {label} (AUC {auc(false, true):.3f})"] = (false, true)
    if not lines:
        raise refuse("a ROC curve needs scores, and gold items both with and without a label")
    where = f"{task.name}, {split.name}" + f", {population.part} part" * bool(population.part)
    return Plot(f"{run.name}\n{where}", "false positive rate", "true positive rate", lines, square=True)


def plot_bytes(plot: Plot, path: Path) -> bytes:
    with drawing():
        return figure_bytes(_figure(plot), path.suffix.lower())


def _figure(plot: Plot) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    axes = (figure := Figure(figsize=(4, 4 if plot.square else 3))).subplots()
    for name, (xs, ys) in plot.lines.items():
        axes.plot(xs, ys, marker="" if plot.square or len(xs) > 30 else "o", ms=3, label=printable(name))
    if plot.square:
        axes.plot([0, 1], [0, 1], ":", color="grey")
    else:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axes.set(title="\n".join(map(printable, plot.title.split("\n"))), xlabel=plot.x_label, ylabel=plot.y_label)
    axes.spines[["top", "right"]].set_visible(False)
    if len(plot.lines) <= NAMED_LINES:
        axes.legend(frameon=False, loc="lower right" if plot.square else "best")
    return figure
