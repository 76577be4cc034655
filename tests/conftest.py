import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import sharedtask
from sharedtask.commands.main import main
from tests.making import CORPORA, ROOT

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """Every test has an empty data folder, and a mirror that is no address at all, so that nothing is downloaded."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("SHAREDTASK_DATA", str(folder))
    monkeypatch.setenv("SHAREDTASK_MIRROR", "nowhere")
    return folder


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def shared():
    """The real corpora, which are not part of the repository."""
    folder = Path(os.environ.get("SHAREDTASK_CORPORA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the real corpora are not here")
    return folder


@pytest.fixture
def imported(shared):
    def run(name):
        sharedtask.import_data(
            name, shared / next(folder for start, folder in CORPORA.items() if name.startswith(start))
        )
        return sharedtask.load_task(name)

    return run


@pytest.fixture
def cli():
    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    return run
