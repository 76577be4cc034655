"""ROC and learning curves, as PNG, PDF or SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from sharedtask.core.document import printable
from sharedtask.core.errors import choose, refuse
from sharedtask.evaluator.population import population_of
from sharedtask.evaluator.reports.drawing import UNDATED, drawing, figure_bytes
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

MOST_CURVES_IN_A_LEGEND = 12
MOST_MARKED_POINTS = 30
SQUARE_INCHES = (4, 4)
WIDE_INCHES = (4, 3)

Curve = tuple[Sequence[float], Sequence[float]]
"""The x values, and the y values."""


@dataclass(frozen=True)
class Plot:
    """Named curves on one pair of axes. `square` is for rates against rates, and adds the diagonal."""

    title: str
    x_label: str
    y_label: str
    curves: Mapping[str, Curve]
    square: bool = False


def check_plot_path(path: Path) -> None:
    """Refuse a file whose suffix names no format that a plot can be written in."""
    choose(UNDATED, path.suffix.lower(), "kind of plot file")


def roc_plot(task: Task, split: Split, run: Run) -> Plot:
    """On the part that decides the ranks: the positive class of a binary task, or else each label against the rest."""
    from sklearn.metrics import auc, roc_curve

    population = population_of(task, split)
    scores = run.take(population.rows).scores
    kind = kind_of(task)
    curves = {}
    for column, code in enumerate(kind.score_columns):
        has_label = kind.has_label(population.gold, code)
        has_both_classes = 0 < has_label.sum() < len(has_label)
        if scores is None or not has_both_classes:
            continue
        false_rates, true_rates, _ = roc_curve(has_label, scores[:, column])
        area = auc(false_rates, true_rates)
        curves[f"label {task.labels[code]} (AUC {area:.3f})"] = (false_rates, true_rates)
    if not curves:
        raise refuse("a ROC curve needs scores, and gold items both with and without a label", code="no-roc-curve")
    title = f"{run.name}\n{task.name}, {split.name}"
    if population.part:
        title += f", {population.part} part"
    return Plot(title, "false positive rate", "true positive rate", curves, square=True)


def plot_bytes(plot: Plot, path: Path) -> bytes:
    """The plot, in the format that the path's suffix names."""
    with drawing():
        return figure_bytes(_figure(plot), path.suffix.lower())


def _figure(plot: Plot) -> Figure:
    size = SQUARE_INCHES if plot.square else WIDE_INCHES
    figure = Figure(figsize=size)
    axes = figure.subplots()
    _draw_curves(axes, plot)
    _label(axes, plot)
    return figure


def _draw_curves(axes: Axes, plot: Plot) -> None:
    for name, (xs, ys) in plot.curves.items():
        marks_points = not plot.square and len(xs) <= MOST_MARKED_POINTS
        marker = "o" if marks_points else ""
        axes.plot(xs, ys, marker=marker, markersize=3, label=printable(name))
    if plot.square:
        axes.plot([0, 1], [0, 1], ":", color="grey")


def _label(axes: Axes, plot: Plot) -> None:
    from matplotlib.ticker import MaxNLocator

    if not plot.square:  # Its x values count epochs or items.
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    title = "\n".join(printable(line) for line in plot.title.split("\n"))
    axes.set(title=title, xlabel=plot.x_label, ylabel=plot.y_label)
    axes.spines[["top", "right"]].set_visible(False)
    if len(plot.curves) > MOST_CURVES_IN_A_LEGEND:
        return
    if plot.square:
        axes.legend(frameon=False, loc="lower right")
    else:
        axes.legend(frameon=False, loc="best")
