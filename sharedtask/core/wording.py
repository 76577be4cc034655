"""Messages that name an option, which a terminal and a Python program spell differently.

Build one with `+`, as in `"Give " + option("split", name)`, or with `joined`. An f-string or `str.join` would keep
only the wording for Python. An upload to a server has no options, so advice that it can get has a third wording.
"""

from collections.abc import Iterable
from typing import Any, Self

FLAGS = {"mapping": "--map", "output": "-o", "settings": "--set", "resources": "--resource"}
"""The options whose flag is not their Python name with hyphens."""


class Worded(str):
    """As a string it is worded for Python. `terminal` says the same on the command line.

    `upload` says it to someone who has only the file to change. It is None if there is no way to.
    """

    terminal: str
    upload: str | None

    def __new__(cls, python: str, terminal: str | None = None) -> Self:
        text = super().__new__(cls, python)
        text.terminal = for_terminal(python) if terminal is None else terminal
        text.upload = for_upload(python) if terminal is None else None
        return text

    def __add__(self, other: str) -> "Worded":
        return joined("", [self, other])

    def __radd__(self, other: str) -> "Worded":
        return joined("", [other, self])


class Note(Worded):
    """Something that a user should know, and that stops nothing. Programs go by its `code`, never by its words."""

    code: str

    def __new__(cls, text: str, *, code: str) -> Self:
        note = super().__new__(cls, text)
        note.code = code
        return note

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        """What pickle and copy build it from."""
        return (str(self),), {"code": self.code}


def for_terminal(text: str) -> str:
    """The wording for the command line."""
    if isinstance(text, Worded):
        return text.terminal
    return text


def for_upload(text: str) -> str | None:
    """The wording that names no option, if there is one."""
    if isinstance(text, Worded):
        return text.upload
    return text


def unless_uploaded(text: str, instead: str = "") -> Worded:
    """Advice that needs an option, and what an upload is told instead."""
    advice = Worded(text)
    advice.upload = instead
    return advice


def joined(separator: str, parts: Iterable[str]) -> Worded:
    """`separator.join(parts)`, in every wording."""
    parts = list(parts)
    text = Worded(separator.join(parts), separator.join(map(for_terminal, parts)))
    for_uploads = [wording for wording in map(for_upload, parts) if wording is not None]
    if len(for_uploads) == len(parts):
        text.upload = separator.join(for_uploads)
    return text


def option(name: str, value: str | bool | None = None, *, placeholder: str = "") -> Worded:
    """An option, by its Python name: `split=` or `--split`, `split='dev'` or `--split dev`, `final=True` or `--final`.

    A `placeholder`, such as FILE, stands for the value on the command line.
    """
    hyphenated = name.replace("_", "-")
    flag = FLAGS.get(name, f"--{hyphenated}")
    if value is None:
        return Worded(f"{name}=", f"{flag} {placeholder}".rstrip())
    if value is True:
        return Worded(f"{name}=True", flag)
    if value is False:
        return Worded(f"{name}=False", f"--no-{hyphenated}")
    return Worded(f"{name}={value!r}", f"{flag} {value}")
