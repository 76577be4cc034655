"""Results go to standard output; notes and problems go to standard error."""

from collections.abc import Sequence
from typing import Any

import click

from sharedtask.core.document import FORMATS, as_json, printable
from sharedtask.core.errors import SharedTaskError


def note(text: str) -> None:
    click.echo(f"{click.style('note:', fg='yellow')} {printable(text)}", err=True)


def emit(result: Any, output_format: str) -> None:
    """Print anything that has `to_dict` and `document`."""
    click.echo(FORMATS[output_format](result))


def emit_all(results: Sequence[Any], output_format: str) -> None:
    """Print results and their notes. In JSON, one result is an object and several are a list."""
    if output_format == "json" and len(results) > 1:
        click.echo(as_json([result.to_dict() for result in results]))
    else:
        click.echo("\n\n\n".join(FORMATS[output_format](result) for result in results))
    for result in results:
        name = f"{getattr(result, 'run', None) or result.task.name}: " if len(results) > 1 else ""
        for text in result.notes:
            note(name + text)


def report_error(error: SharedTaskError, *, also_as_json: bool) -> None:
    for problem in error.problems:
        click.echo(f"{click.style('error:', fg='red')} {printable(problem)}", err=True)
    if also_as_json:
        click.echo(as_json({"valid": False, "problems": [problem.to_dict() for problem in error.problems]}))
