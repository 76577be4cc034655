"""What is timed. Each case runs in a folder written by `write_inputs`."""

from dataclasses import dataclass

from benchmarks.inputs import Shape

NO_INPUT = Shape(10)
"""For a verb that reads no file, and still needs a folder to run in."""


@dataclass(frozen=True)
class Case:
    """`command` follows `sharedtask`, and `call` follows `sharedtask.`. In both, RUN is the first run's file."""

    command: str
    call: str
    shape: Shape
    peers: tuple[str, ...] = ()

    @property
    def verb(self) -> str:
        """The command without its arguments, such as `score` or `data import`."""
        words = self.command.split()
        if words[0] in ("data", "export"):
            return " ".join(words[:2])
        return words[0]


def score(shape: Shape, *peers: str) -> Case:
    """Scoring one run, always beside a pandas script."""
    return Case("score -t task.toml RUN", "score('task.toml', 'RUN')", shape, ("pandas", *peers))


def board(shape: Shape, *peers: str) -> Case:
    """Ranking every run, with all pairs tested and the site written."""
    return Case(
        "leaderboard -t task.toml runs -o site --final",
        "leaderboard('task.toml', 'runs', output='site', final=True)",
        shape,
        peers,
    )


def competition(shape: Shape) -> list[Case]:
    """A whole competition's site, and one team's scores."""
    return [
        Case(
            "leaderboard -t bench runs -o site --final",
            "leaderboards('bench', 'runs', output='site', final=True)",
            shape,
        ),
        Case("score -t bench runs/team0", "score_each('bench', ['runs/team0'])", shape),
    ]


OTHER_VERBS = {
    "validate -t task.toml RUN": "validate('task.toml', 'RUN')",
    "pack -t task.toml RUN": "pack('task.toml', 'RUN')",
    "compare -t task.toml RUN runs/run1.csv": "compare('task.toml', ['RUN', 'runs/run1.csv'])",
    "data import -t task.toml .": "import_data('task.toml', '.')",
    "data status -t task.toml": "data_status('task.toml')",
    "data export -t task.toml --split test -o out.csv": "export_data('task.toml', 'test', 'out.csv')",
    "init new --gold gold.csv": "init_task('new', 'gold.csv')",
    "check -t task.toml": "check_task('task.toml')",
    "export kit -t task.toml": "export_kit('task.toml')",
    "export codabench -t task.toml": "export_codabench('task.toml')",
    "baseline -t task.toml -s raza-logistic -o out.csv": "baseline('task.toml', 'raza-logistic', output='out.csv')",
}


def other_verbs(items: int) -> list[Case]:
    """Each of the `OTHER_VERBS`, on a task that has texts."""
    shape = Shape(items, labels=4, runs=2, words=25)
    return [Case(command, call, shape) for command, call in OTHER_VERBS.items()]


CASES = [
    Case("--help", "", NO_INPUT),
    Case("tasks", "list_tasks()", NO_INPUT),
    score(Shape(4_000), "PyEvALL"),
    score(Shape(40_000)),
    score(Shape(1_000_000, 3)),
    score(Shape(1_000_000, 2, numeric=True)),
    score(Shape(1_000_000, 5, multilabel=True, numeric=True)),
    score(Shape(40_000, 500)),
    score(Shape(4_000, 28, multilabel=True)),
    score(Shape(40_000, 28, multilabel=True)),
    score(Shape(40_000, 4, group_size=25)),
    score(Shape(40_000, 4, words=200)),
    score(Shape(40_000, 4, form="xlsx")),
    score(Shape(40_000, 4, form="zip")),
    score(Shape(40_000, 4, form="jsonl")),
    score(Shape(4_000, regression=True)),
    score(Shape(40_000, regression=True)),
    score(Shape(1_000_000, regression=True)),
    board(Shape(1_348, 2, 16), "CompStats", "SciPy"),
    board(Shape(14_000, 14, 22), "CompStats", "SciPy"),
    board(Shape(50_000, 20, 50)),
    board(Shape(5_000, 2, 300)),
    board(Shape(14_000, 200, 16)),
    board(Shape(14_000, 28, 16, multilabel=True)),
    board(Shape(14_000, 4, 16, group_size=25)),
    board(Shape(1_000, runs=16, regression=True), "SciPy"),
    board(Shape(14_000, runs=22, regression=True), "SciPy"),
    *competition(Shape(5_000, 4, 40, tasks=8)),
    *competition(Shape(5_000, 4, 40, tasks=8, wide=True)),
    Case("diff site site", "diff('site', 'site')", Shape(5_000, 2, 300)),
    *other_verbs(4_000),
    *other_verbs(40_000),
]
