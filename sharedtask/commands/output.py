"""Results go to standard output; notes and problems go to standard error. All are worded for a terminal here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import click

from sharedtask.core.document import Document, Report, Sheet, as_json, printable
from sharedtask.core.errors import SharedTaskError, listing
from sharedtask.core.wording import Note, Worded, for_terminal

EXIT_BAD_DATA = 1
EXIT_BAD_USAGE = 2
EXIT_INTERRUPTED = 130
"""What a shell reports of a program that Ctrl-C ended."""
MOST_REPEATED = 2
PROBLEMS_AS_JSON = "problems_as_json"
"""The key in click's `meta` by which a verb asks for its problems as JSON too."""


@dataclass(frozen=True, repr=False)
class _InTerminal(Report):
    """A report that names the command line's options."""

    report: Report

    def to_dict(self) -> Any:
        return _reworded(self.report.to_dict())

    def document(self) -> Document:
        return list(map(_reworded, self.report.document()))


def _reworded(value: Any) -> Any:
    """The value, with the terminal's wording for every `Worded` text in it."""
    if isinstance(value, Worded):
        return value.terminal
    if isinstance(value, dict):
        return {key: _reworded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_reworded, value))
    if isinstance(value, Sheet):
        return replace(value, header=_reworded(value.header), rows=_reworded(value.rows), title=_reworded(value.title))
    return value


def note(text: Note, prefix: str = "") -> None:
    """Tell the user something beside the result."""
    heading = click.style("note:", fg="yellow")
    line = printable(prefix + for_terminal(text))
    click.echo(f"{heading} {line}", err=True)


def emit(report: Report, output_format: str) -> None:
    """Print a result."""
    click.echo(_InTerminal(report).render(output_format))


def emit_all(results: Sequence[Any], output_format: str) -> None:
    """Print results and their notes. In JSON, one result is an object and several are a list."""
    reports = [_InTerminal(result) for result in results]
    if output_format == "json" and len(reports) > 1:
        click.echo(as_json([report.to_dict() for report in reports]))
    else:
        texts = [report.render(output_format) for report in reports]
        are_lines = output_format == "text" and not any("\n\n" in text for text in texts)
        click.echo(("\n" if are_lines else "\n\n\n").join(texts))
    _tell_notes(results)


def _tell_notes(results: Sequence[Any]) -> None:
    """A note that many results share is told once, with their names."""
    names: dict[Note, list[str]] = {}
    has_several_tasks = len({_task_of(result) for result in results}) > 1
    for result in results:
        name = _task_of(result) if has_several_tasks else getattr(result, "run", "")
        for text in result.notes:
            names.setdefault(text, []).append(name)
    for text, own in names.items():
        if len(results) == 1:
            note(text)
        elif len(own) > MOST_REPEATED:
            note(text, f"{listing(dict.fromkeys(own))}: ")
        else:
            for name in own:
                note(text, f"{name}: ")


def _task_of(result: Any) -> str:
    """A score has its task's name, and a board the task itself."""
    return str(getattr(result.task, "name", result.task))


def report_error(error: SharedTaskError, *, also_as_json: bool) -> None:
    """Print each problem, and for a program that asked for JSON, print them as that too."""
    heading = click.style("error:", fg="red")
    for problem in error.problems:
        click.echo(f"{heading} {printable(problem.message.terminal)}", err=True)
    if also_as_json:
        problems = [_reworded(problem.to_dict()) for problem in error.problems]
        click.echo(as_json({"valid": False, "problems": problems}))
