"""Confusion matrices as a figure."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sharedtask.core.arrays import Array
from sharedtask.core.document import printable
from sharedtask.evaluator.board import BoardRow
from sharedtask.evaluator.reports.drawing import drawing, figure_bytes
from sharedtask.evaluator.reports.results import commonest

MOST_LABELS = 30
MOST_LABELS_WITH_FIGURES = 12
LONGEST_NAME = 24
DARK_FROM = 0.55


def confusion_figure(teams: Sequence[BoardRow]) -> dict[str, bytes]:
    """The first row's matrix beside that of all the rows together, as a file for each suffix."""
    sizes = {gold: sum(row.values()) for gold, row in teams[0].confusion.items()}
    labels = commonest(sizes, MOST_LABELS)
    panels = {_short(teams[0].team): teams[:1]}
    if len(teams) > 1:
        panels[f"all {len(teams)} teams"] = teams
    side = min(1.8 + 0.22 * len(labels), 6)
    with drawing():
        figure = Figure(figsize=(side * len(panels), side))
        for axes, (title, rows) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
            _draw(axes, _shares(rows, labels), labels)
            axes.set_title(title)
        figure.axes[0].set_ylabel("gold")
        for axes in figure.axes[1:]:
            axes.tick_params(labelleft=False)
        return {suffix: figure_bytes(figure, suffix) for suffix in (".pdf", ".png")}


def _short(name: str) -> str:
    return printable(name)[:LONGEST_NAME]


def _shares(rows: Sequence[BoardRow], labels: Sequence[str]) -> Array:
    """Of each gold label's items, the share that got each label."""
    shares = np.zeros((len(labels), len(labels)))
    for row in rows:
        for place, gold in enumerate(labels):
            counts = row.confusion[gold]
            shares[place] += np.array([counts.get(label, 0) for label in labels]) / max(sum(counts.values()), 1)
    return shares / len(rows)


def _draw(axes: Axes, shares: Array, labels: Sequence[str]) -> None:
    names = list(map(_short, labels))
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    axes.set_xlabel("predicted")
    if len(labels) > MOST_LABELS_WITH_FIGURES:
        return
    for (gold, predicted), share in np.ndenumerate(shares):
        colour = "white" if share > DARK_FROM else "black"
        axes.text(predicted, gold, f"{share:.2f}", ha="center", va="center", color=colour, fontsize=7)
