"""Putting a question to the person at the terminal."""

import re
import sys

import click

from sharedtask.core.document import printable
from sharedtask.organising.guessing.questions import Question


def can_ask() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))


def ask(question: Question) -> list[int]:
    """The positions of the choices that were picked by their numbers."""
    click.echo(printable(f"{question.file}: {question.doubt}:"), err=True)
    for number, choice in enumerate(question.choices, 1):
        click.echo(f"  {number}. {printable(choice)}", err=True)

    def positions(typed: str) -> list[int]:
        numbers = list(dict.fromkeys(re.findall(r"[^\s,]+", typed)))
        offered = list(map(str, range(1, len(question.choices) + 1)))
        if not numbers or not set(numbers) <= set(offered) or (len(numbers) > 1 and not question.several):
            raise click.BadParameter(f"give a number from 1 to {len(offered)}")
        return list(map(offered.index, numbers))

    prompt = "One number, or several" if question.several else "Its number"
    answer: list[int] = click.prompt(prompt, value_proc=positions, err=True)
    return answer
