"""The rows of a task's files that `where` gives to no split, as it does after a slip in the column of splits."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sharedtask.core.errors import count, listing
from sharedtask.organising.findings import Finding
from sharedtask.reading.cells import fold
from sharedtask.reading.names import key_of
from sharedtask.reading.reader import read_table
from sharedtask.reading.source import read_file
from sharedtask.tasks.layouts.expectation import expect_items
from sharedtask.tasks.task import Task


def check_left_out(task: Task, split_names: Sequence[str], tasks: Sequence[Task]) -> Iterator[Finding]:
    """A warning for each column with values that none of the `tasks` takes. The named splits can be read."""
    seen = set()
    for name in split_names:
        spec = task.splits.get(name)
        layout = spec.layout(gold=True) if spec else None
        if task.path is None or spec is None or layout is None or not layout.where:
            continue
        path = task.path.parent / (spec.gold or spec.file)
        if path in seen or not path.is_file():
            continue
        seen.add(path)
        table = read_table(read_file(path), expect_items(task, layout, labelled=False).hints)
        for column, title in enumerate(table.header or ()):
            if key_of(title) not in map(key_of, layout.where):
                continue
            taken = {fold(value) for each in tasks for value in each.values_taken(title)}
            cells = enumerate(table.columns[column])
            others = Counter(cell for row, cell in cells if fold(cell) not in taken and not table.is_blank(row))
            if others:
                rows = count(others.total(), "row")
                message = f"no split takes {rows} of {path.name}, whose {title} is {listing(map(repr, others))}"
                yield Finding("warning", "left_out", name, others.total(), message)
