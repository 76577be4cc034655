import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.server.hosting import Server, as_an_ordinary_user, free_port, write_task

pytest.importorskip("django")


@pytest.fixture
def serve(here, monkeypatch):
    """Starts servers. One that has printed a traceback fails the test."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Each process would compile everything again.
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, log=here / "server.log", **options))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
    assert not servers or "Traceback" not in servers[0].log.read_text()


@pytest.fixture
def host(serve):
    """A site that has its organiser, for the task toy with these keys."""
    return lambda **keys: serve("--task", write_task("toy", **keys)).set_up()


@pytest.fixture
def postgres():
    """The URL of an empty database, in a server of its own."""
    pytest.importorskip("psycopg")
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    if found[0] is None:
        pytest.skip("needs PostgreSQL")
    programs = Path(found[0]).resolve().parent
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user := as_an_ordinary_user():
            shutil.chown(folder, **user)

        def run(program, *arguments):
            options = {"cwd": folder, "stdout": subprocess.DEVNULL, "check": True, "timeout": 60}
            subprocess.run([programs / program, "-D", f"{folder}/data", *arguments], **options, **user)

        class Database(str):
            def start(self):
                run("pg_ctl", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "start")

            def stop(self):
                run("pg_ctl", "-m", "immediate", "stop")

        run("initdb", "-U", "site", "-A", "trust", "-E", "UTF8", "--locale", "C", "--no-sync")
        database = Database(f"postgresql://site@127.0.0.1:{port}/postgres")
        database.start()
        yield database
        database.stop()
