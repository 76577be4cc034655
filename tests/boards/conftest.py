import pytest

from tests.making import by_id, run_with, shuffled_labels, task_file, write

GOLD = by_id(shuffled_labels(100))


@pytest.fixture
def make_task(here):
    """A binary task ranked by accuracy, with its gold in NAME/gold.csv."""

    def make(name="hate", gold=GOLD, **keys):
        write(f"{name}/gold.csv", [("id", "text", "label"), *((i, f"about {i}", label) for i, label in gold.items())])
        keys = {"kind": "binary", "labels": ["HOF", "NOT"], "metric": "accuracy"} | keys
        return task_file(f"{name}/task.toml", name=name, splits={"test": {"file": "gold.csv"}}, **keys)

    return make


@pytest.fixture
def send(here):
    """Write runs/FILE with each accuracy."""

    def make(accuracies, gold=GOLD):
        for file, accuracy in accuracies.items():
            write(f"runs/{file}", run_with(accuracy, gold))
        return "runs"

    return make
