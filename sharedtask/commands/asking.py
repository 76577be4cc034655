"""Putting a question to the person at the terminal."""

import re
import sys
from functools import partial

import click

from sharedtask.core.document import printable
from sharedtask.organising.guessing.questions import Question


def can_ask() -> bool:
    """Whether someone is there to see a question and to answer it."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))


def ask(question: Question) -> list[int]:
    """The positions of the choices that were picked by their numbers."""
    click.echo(printable(f"{question.file}: {question.doubt}:"), err=True)
    for number, choice in enumerate(question.choices, 1):
        click.echo(f"  {number}. {printable(choice)}", err=True)
    prompt = "One number, or several" if question.several else "Its number"
    answer: list[int] = click.prompt(prompt, value_proc=partial(_positions, question), err=True)
    return answer


def _positions(question: Question, typed: str) -> list[int]:
    """The choices that an answer picks, counted from 0. click asks again if it is refused."""
    words = re.findall(r"[^\s,]+", typed)
    picked = list(dict.fromkeys(words))
    offered = [str(number) for number in range(1, len(question.choices) + 1)]
    has_unknown = not set(picked) <= set(offered)
    has_too_many = len(picked) > 1 and not question.several
    if not picked or has_unknown or has_too_many:
        raise click.BadParameter(f"give a number from 1 to {len(offered)}")
    return [offered.index(number) for number in picked]
