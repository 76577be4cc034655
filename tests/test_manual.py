"""The manual's `sh` and `python` blocks run, and its tables are complete. `console` blocks need a network or data."""

import re
import shlex
import shutil

import pytest

import sharedtask
from sharedtask.tasks import task
from sharedtask.tasks.index import task_names
from sharedtask.tasks.kinds.registry import KINDS, kind_named
from sharedtask.tasks.schema import keys_of
from tests.making import EXAMPLES, ROOT

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
GUIDES = [
    "README.md",
    "participants.md",
    "organisers.md",
    "leaderboards.md",
    "codabench.md",
    "python.md",
    "regression.md",
    "kinds.md",
    "systems.md",
    "contributing.md",
]


def text(name):
    return PAGES[name].read_text(encoding="utf-8")


@pytest.mark.parametrize("name", GUIDES)
def test_the_documented_commands_run(here, cli, name):
    shutil.copytree(EXAMPLES, "examples")
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text(name), re.DOTALL)
    assert blocks
    for language, code in blocks + [("sh", line) for line in re.findall(r"&& (sharedtask (?!serve).*)", text(name))]:
        if language == "python":
            exec(code, {})
            continue
        for line in code.splitlines():
            result = cli(*shlex.split(line.removeprefix("python cli.py ").removeprefix("sharedtask ")))
            assert result.exit_code == 0, (line, result.stderr)


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for name, path in PAGES.items():
        assert all((path.parent / link).exists() for link in re.findall(r"\]\((?!http)([^)#]+)", text(name))), name
        assert name == "README.md" or f"docs/{name}" in text("README.md")


def test_the_reference_tables_are_complete():
    schemas = [task.Task, task.Format, task.RankingRules, task.SplitSpec, task.Data, task.Published, task.Phase]
    schemas += [task.TeamRules]
    assert not [
        key
        for schema in schemas
        for key in keys_of(schema)
        if not re.search(rf"[`\[.]{key}[`\].]", text("task-files.md"))
    ]
    assert not [key for key in keys_of(task.Scoring) if f"`{key}`" not in text("kinds.md")]
    metrics = {name for kind in KINDS for name in kind_named(kind).metrics}
    for page, names in [("statistics.md", metrics), ("tasks.md", task_names()), ("python.md", sharedtask.__all__)]:
        assert not [name for name in names if name.islower() and not re.search(rf"[`.]{name}[`(]", text(page))], page
