"""Prints the tables of docs/statistics.md.

python -m benchmarks.calibration [labels|numbers|competitions|kinds] [--only TEXT] [--replications N] [--seed N]
"""

import argparse
import sys
from collections.abc import Sequence

import numpy as np
from tabulate import tabulate

from benchmarks.calibration import competitions, kinds, labels, numbers
from benchmarks.calibration.simulation import Generator, coverage, false_alarms
from sharedtask.tasks.kinds.regression import METRICS

EQUAL_RUNS = [1.0] * 8
KIND_SKILL = 0.7
KIND_POPULATION = 30_000
RESAMPLES = 999
"""For the many cells of the later tables. Fewer resamples cost a test power, and never raise its error."""


class Study:
    """Each row of a table has its own seeded generator."""

    def __init__(self, replications: int, seed: int, only: str) -> None:
        self.only = only
        self.replications = replications
        self.seed = seed

    def generator(self, row: int) -> Generator:
        return np.random.default_rng([self.seed, row])

    def of_labels(self) -> None:
        for title, worlds in [("Coverage, %", labels.COVERAGE), ("Coverage under strain, %", labels.STRAINED)]:
            rows = []
            for row, (name, (world, skill)) in enumerate(worlds.items()):
                rows.append([name, *coverage(world, skill, self.generator(row), self.replications)])
            show([title, "Score", "Difference"], rows)
        rows = []
        for row, (name, (world, skills, copies)) in enumerate(labels.ERROR.items()):
            rows.append([name, false_alarms(world, skills, self.generator(row), self.replications, copies)])
        show(["Family-wise error, %", "Default test"], rows)
        errors = labels.unlike_errors(self.generator(0), self.replications)
        header = ["Error with unlike precision and recall, %", "One pair, raw", "Family-wise"]
        show(header, [["8 runs of equal F1", *errors]])

    def of_numbers(self) -> None:
        rows = []
        for row, (name, world) in enumerate(numbers.WORLDS.items()):
            cells = [coverage(world.by(metric), 1.0, self.generator(row), self.replications) for metric in METRICS]
            rows.append([name, *(f"{score:.1f} / {difference:.1f}" for score, difference in cells)])
        show(["Coverage of a score / a difference, %", *METRICS], rows)
        self._number_errors("Family-wise error of 8 equal runs, %", numbers.WORLDS, list(METRICS))
        self._number_errors("Family-wise error of 8 unlike runs, %", numbers.UNLIKE, numbers.EQUAL_IN_UNLIKE)

    def of_competitions(self) -> None:
        rows = []
        for row, (name, world) in enumerate(competitions.WORLDS.items()):
            covered = coverage(world, competitions.SKILL, self.generator(row), self.replications)
            skills = [competitions.SKILL] * len(EQUAL_RUNS)
            error = false_alarms(world, skills, self.generator(row), self.replications, resamples=RESAMPLES)
            rows.append([name, *covered, error])
        show(["Means and scoring rules, %", "Score", "Difference", "Family-wise error"], rows)

    def of_kinds(self) -> None:
        rows = []
        for row, (name, world) in enumerate(kinds.WORLDS.items()):
            if self.only in name:
                covered = coverage(world, KIND_SKILL, self.generator(row), self.replications, KIND_POPULATION)
                skills = [KIND_SKILL] * len(EQUAL_RUNS)
                error = false_alarms(world, skills, self.generator(row), self.replications, resamples=RESAMPLES)
                rows.append([name, *covered, error])
                print(*rows[-1], file=sys.stderr)
        show(["Other kinds, %", "Score", "Difference", "Family-wise error"], rows)

    def _number_errors(self, title: str, worlds: dict[str, numbers.NumberWorld], metrics: Sequence[str]) -> None:
        rows = []
        for row, (name, world) in enumerate(worlds.items()):
            errors = [
                false_alarms(world.by(metric), EQUAL_RUNS, self.generator(row), self.replications, resamples=RESAMPLES)
                for metric in metrics
            ]
            rows.append([name, *errors])
        show([title, *metrics], rows)


def show(header: list[str], rows: list) -> None:
    print(tabulate(rows, header, "github", floatfmt=".1f"), end="\n\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["labels", "numbers", "competitions", "kinds"])
    parser.add_argument("--only", default="", help="of the other kinds, only the rows with this text")
    parser.add_argument("--replications", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    study = Study(arguments.replications, arguments.seed, arguments.only)
    parts = {"labels": study.of_labels, "numbers": study.of_numbers, "competitions": study.of_competitions}
    parts["kinds"] = study.of_kinds
    for name, print_tables in parts.items():
        if arguments.part in (None, name):
            print_tables()
