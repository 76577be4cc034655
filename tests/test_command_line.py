"""What holds for every command."""

import json
import os
import runpy
import signal
import subprocess
import sys

import click
import pytest

import sharedtask
from sharedtask.commands.main import main
from sharedtask.core import progress
from tests.making import EXAMPLES, ROOT, campaign, task_file, write

RUN = EXAMPLES / "homomex/sub.csv"
CLI = [sys.executable, ROOT / "cli.py"]


def commands(group=main, path=()):
    for name in group.list_commands(None):
        yield (*path, name)
        if isinstance(command := group.get_command(None, name), click.Group):
            yield from commands(command, (*path, name))


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_every_help_has_an_example(cli, path):
    assert f"sharedtask {' '.join(path)} " in cli(*path, "--help").stdout.partition("Example")[2]


def test_the_api_and_the_command_line_agree(cli):
    result = sharedtask.score("homomex", RUN)
    for output_format in ("text", "json", "markdown", "latex"):
        assert (
            cli("score", "--task", "homomex", RUN, "--format", output_format).stdout
            == result.render(output_format) + "\n"
        )
    several = json.loads(cli("score", "--task", "homomex", RUN, RUN, "--format", "json").stdout)
    assert [each["score"] for each in several] == [result.score] * 2
    assert json.loads(cli("compare", "--task", "homomex", RUN, RUN, "--format", "json").stdout)["pairs"][0]["p"] == 1
    assert all(getattr(sharedtask, name) for name in sharedtask.__all__)
    with pytest.raises(TypeError):
        sharedtask.score("homomex", RUN, glod="gold.csv")


def test_a_header_is_worded_for_where_it_is_shown(cli):
    assert "settings for --set;" in cli("baseline", "--list").stdout
    assert "settings for settings=;" in sharedtask.list_systems().render()


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["scroe"], 2, "Did you mean 'score'?"),
        (["data", "imprt"], 2, "import"),
        (["score", "-t", "homomex", RUN, "--split", "heldot"], 2, "Did you mean 'heldout'?"),
        (["score", "-t", "homomex", RUN, "--metric", "micro-f1"], 2, "Did you mean 'micro_f1'?"),
        (["score", "-t", "homomex", RUN, "--map", "1"], 2, "1=HOF"),
        (["score", "-t", "homomex", "absent.csv"], 1, "absent.csv: cannot be read"),
        (["score", "-t", "homomex", EXAMPLES], 1, "cannot be read"),
        (["score", "-t", "homomex", RUN, "--split", "heldout"], 1, "data import --task homomex"),
        (["score", "-t", "x" * 5000 + ".toml", RUN], 1, "too long"),
        (["compare", "-t", "homomex", RUN], 2, "two runs"),
        (["compare", "-t", "homomex", RUN, RUN, "--alpha", "nan"], 2, "alpha"),
        (["leaderboard", "-t", "homomex", RUN], 1, "not a folder"),
        (["pack", "-t", "homomex", RUN, "-o", RUN], 2, "overwrite an input"),
        (["baseline", "-t", "homomex", "-s", "strong", "--set", "a=1", "--set", "a=2"], 2, "given twice"),
        (["baseline", "-t", "homomex", "-s", "finetune", "--set", "model=a", "--model", "b"], 2, "one setting"),
        (["data", "export", "--labels", "--no-labels"], 2, "--labels/--no-labels is given 2 times"),
    ],
)
def test_mistakes_get_a_message_and_an_exit_code(cli, arguments, code, words):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (code, "")
    assert words in result.stderr


@pytest.mark.parametrize(
    ("arguments", "also"),
    [
        (["score", "-t", "homomex", RUN], []),
        (["validate", "-t", "homomex", RUN], []),
        (["--help"], ["numpy"]),
        (["tasks"], ["numpy"]),
    ],
)
def test_no_heavy_imports(arguments, also):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *CLI[1:], *arguments], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"pandas", "scipy", "sklearn", "matplotlib", "torch", "jinja2", *also}


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_no_option_with_one_value_is_taken_twice(cli, path):
    command = main
    for name in path:
        command = command.get_command(None, name)
    for option in command.params:
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            result = cli(*path, option.opts[0], "a", option.opts[-1], "b")
            assert result.exit_code == 2
            assert f"{option.opts[0]} is given 2 times" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_running_out_of_memory_is_one_line(here):
    import resource

    write("big.csv", b"id,label\n" + b"1234567,HOF\n" * 4_000_000)
    done = subprocess.run(
        [*CLI, "score", "-t", task_file("t.toml"), "--gold", "big.csv", "big.csv"],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**28 + 2**27, 2**28 + 2**27)),
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "out of memory" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs the C locale")
def test_names_are_kept_in_an_ascii_locale(here):
    def run(*arguments):
        locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        return subprocess.run([*CLI, *arguments], capture_output=True, env=os.environ | locale, check=True).stdout

    campaign(here, {"Équipe.csv": 0.9, "اردو.csv": 0.4})
    assert "tâche".encode() in run("init", "tâche", "--gold", "gold.csv")
    assert "Équipe".encode() in run("leaderboard", "-t", "tâche", "runs", "-o", "site", "--title", "Résultats")
    results = json.loads((here / "site/results.json").read_bytes())
    assert (results["task"], [row["team"] for row in results["rows"]]) == ("tâche", ["Équipe", "اردو"])
    assert "<title>Résultats".encode() in (here / "site/index.html").read_bytes()


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([*CLI, "tasks"], stdout=writer, stderr=subprocess.PIPE).stderr == b""


def test_ctrl_c_ends_quietly(cli, monkeypatch):
    monkeypatch.setattr(
        sharedtask, "list_tasks", lambda: signal.default_int_handler(signal.SIGINT, None), raising=False
    )
    result = cli("tasks")
    assert (result.exit_code, result.output) == (130, "")


def test_shell_completion():
    from click.shell_completion import ShellComplete

    complete = ShellComplete(main, {}, "sharedtask", "").get_completions
    assert [item.value for item in complete([], "lea")] == ["leaderboard"]
    assert [item.value for item in complete(["score", "--task"], "hope-")] == ["hope-en", "hope-ml", "hope-ta"]


def test_progress_is_shown_only_on_request(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    assert (list(progress.track(range(3), "Counting")), capsys.readouterr().err) == ([0, 1, 2], "")
    with sharedtask.show_progress():
        assert list(progress.track(range(3), "Counting")) == [0, 1, 2]
    assert "Counting" in capsys.readouterr().err


@pytest.mark.parametrize("terminal", [True, False])
def test_a_command_draws_progress_only_on_a_terminal(capsys, monkeypatch, here, terminal):
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    main(["leaderboard", "-t", "homomex", str(EXAMPLES / "homomex/runs"), "-o", "site"], standalone_mode=False)
    assert ("\r" in capsys.readouterr().err) == terminal


def test_the_examples_are_what_their_generator_writes():
    files = runpy.run_path(str(EXAMPLES / "generate.py"))["example_files"]()
    del files["reviews/bulk_submissions.zip"]  # Its bytes depend on the version of zlib.
    assert files == {name: (EXAMPLES / name).read_bytes() for name in files}
