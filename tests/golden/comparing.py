"""Comparing outputs with the files under expected/.

After a change that is meant, rewrite them and read the diff:

    SHAREDTASK_UPDATE_GOLDEN=1 pytest tests/golden
"""

import difflib
import json
import os
import re
import shutil
from pathlib import Path

import pytest

EXPECTED = Path(__file__).parent / "expected"
LONG_FLOAT = re.compile(r"-?\d+\.\d{10,}(?:e[-+]?\d+)?")
VERSION = re.compile(r"\b\d+\.\d+\.\d+(?:\.?(?:a|b|rc|dev|post)\d+)*")
JSON_WIDTH = 160


def shorten_float(match):
    value = float(match.group())
    return f"{value:.9g}"


def masked(text):
    """Without the working folder, version numbers, or digits beyond the ninth."""
    text = text.replace(str(Path.cwd()), "<folder>")
    text = VERSION.sub("<version>", text)
    return LONG_FLOAT.sub(shorten_float, text)


def rounded(number):
    """Rounding to 12 decimals first turns the noise around zero into zero."""
    value = round(float(number), 12) + 0.0
    return float(f"{value:.9g}")


def laid_out(value, indent=""):
    """JSON in which whatever is short stays on one line."""
    flat = json.dumps(value, ensure_ascii=False)
    if len(flat) <= JSON_WIDTH or not isinstance(value, dict | list):
        return flat
    inner = indent + " "
    if isinstance(value, dict):
        opening, closing = "{}"
        members = [f"{json.dumps(key)}: {laid_out(member, inner)}" for key, member in value.items()]
    else:
        opening, closing = "[]"
        members = [laid_out(member, inner) for member in value]
    body = ",\n".join(inner + member for member in members)
    return f"{opening}\n{body}\n{indent}{closing}"


def readable_json(text):
    value = json.loads(text, parse_float=rounded)
    return laid_out(value) + "\n"


def read(path):
    return Path(path).read_text(encoding="utf-8")


def listing(names):
    return "".join(f"{name}\n" for name in sorted(names))


def files_under(folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    return [path.relative_to(folder).as_posix() for path in paths]


def transcript(cli, command, exit_code=0):
    """Run a command, and return it with all that it printed."""
    result = cli(*command.split())
    assert result.exit_code == exit_code, result.output
    printed = result.stdout
    if "--format json" in command:
        printed = readable_json(printed)
    text = f"$ sharedtask {command}\n{printed}"
    if result.stderr:
        text += f"--- stderr\n{result.stderr}"
    return text


def rewrite(folder, outputs):
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    for name, text in outputs.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def assert_golden(case, outputs):
    """`outputs` holds the text of each file of expected/CASE."""
    folder = EXPECTED / case
    actual = {name: masked(text) for name, text in outputs.items()}
    if os.environ.get("SHAREDTASK_UPDATE_GOLDEN") == "1":
        rewrite(folder, actual)
    assert sorted(files_under(folder)) == sorted(actual)
    differences = []
    for name, text in actual.items():
        expected_lines = read(folder / name).splitlines(keepends=True)
        actual_lines = text.splitlines(keepends=True)
        differences += difflib.unified_diff(expected_lines, actual_lines, f"expected/{case}/{name}", "actual")
    if differences:
        advice = "If this change is meant, run again with SHAREDTASK_UPDATE_GOLDEN=1.\n"
        pytest.fail(advice + "".join(differences), pytrace=False)
