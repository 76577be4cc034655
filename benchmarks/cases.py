"""What is timed. Each case runs in a folder written by `write_campaign`."""

from dataclasses import dataclass

from benchmarks.inputs import Shape


@dataclass(frozen=True)
class Case:
    """`command` follows `sharedtask`, and `call` follows `sharedtask.`. In both, RUN is the first run's file."""

    command: str
    call: str
    shape: Shape
    peers: tuple[str, ...] = ()


def score(shape: Shape, *peers: str) -> Case:
    return Case("score -t task.toml RUN", "score('task.toml', 'RUN')", shape, ("pandas", *peers))


def board(shape: Shape, *peers: str) -> Case:
    return Case(
        "leaderboard -t task.toml runs -o site --final",
        "leaderboard('task.toml', 'runs', output='site', final=True)",
        shape,
        peers,
    )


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
CASES = [
    Case("--help", "", Shape(10)),
    Case("tasks", "list_tasks()", Shape(10)),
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
    *(score(Shape(40_000, 4, form=form)) for form in ("xlsx", "zip", "jsonl")),
    board(Shape(1_348, 2, 16), "CompStats", "SciPy"),
    board(Shape(14_000, 14, 22), "CompStats", "SciPy"),
    board(Shape(50_000, 20, 50)),
    board(Shape(5_000, 2, 300)),
    board(Shape(14_000, 200, 16)),
    board(Shape(14_000, 28, 16, multilabel=True)),
    board(Shape(14_000, 4, 16, group_size=25)),
    Case("diff site site", "diff('site', 'site')", Shape(5_000, 2, 300)),
    *(
        Case(command, call, Shape(items, 4, 2, words=25))
        for items in (4_000, 40_000)
        for command, call in OTHER_VERBS.items()
    ),
]
