"""Reading a label as people spell it, and writing it as the task does."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np

from sharedtask.tasks.errors import refuse, suggest
from sharedtask.tasks.split import Array
from sharedtask.tasks.task import Task

MISSING = -1
"""The code of a prediction that is blank or unknown."""
NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d*)?|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
QUOTED_LIST = re.compile(r"""\[(\s*(np\.str_\()?('[^']*'|"[^"]*")\)?,?)+\s*\]""")
FLAGS = {"0": False, "1": True, "false": False, "true": True}


def fold(text: str) -> str:
    """The form in which two spellings of one label are equal: no case, no padding, `1` for `1.0`."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    if NUMBER.fullmatch(text) and "," not in text and float(text).is_integer() and abs(float(text)) < 1e15:
        return str(int(float(text)))
    return text


def flag(text: str) -> bool | None:
    return FLAGS[text] if text in FLAGS else FLAGS.get(fold(text)) if len(text) < 40 else None


class Labels:
    """A task's labels, coded by their position in its list. `mapping` is the user's `--map`, and comes first."""

    def __init__(self, task: Task, mapping: Mapping[str, str] | None = None) -> None:
        self.names = task.labels
        self._exact = {label: code for code, label in enumerate(task.labels)}
        self._exact |= {alias: self._exact[label] for alias, label in task.aliases.items()}
        self._folded: dict[str, int] = {}
        for spelling, code in self._exact.items():  # Labels that differ in case alone must be spelled exactly.
            self._folded[fold(spelling)] = code if self._folded.get(fold(spelling), code) == code else MISSING
        self._mapped: dict[str, int] = {}
        self._seen: dict[str, int] = {}
        self._longest = 40 + max(map(len, [*self._exact, *map(str, mapping or ())]))
        mapped = {fold(str(spelling)): self._target(str(label)) for spelling, label in (mapping or {}).items()}
        self._mapped, self._seen = mapped, {}
        for known in (self._folded, self._mapped):
            if {"0", "1"} <= known.keys() and (known is self._mapped or task.kind == "binary"):
                known.setdefault("false", known["0"])
                known.setdefault("true", known["1"])

    def _target(self, label: str) -> int:
        if (code := self.code(label)) == MISSING:
            raise refuse(f"--map names {label!r}, which is not a label", suggest(label, self.names), usage=True)
        return code

    def code(self, text: str) -> int:
        text = text.strip()
        if len(text) > self._longest:
            return MISSING
        if text not in self._seen:
            folded = fold(text)
            self._seen[text] = self._mapped.get(folded, self._exact.get(text, self._folded.get(folded, MISSING)))
        return self._seen[text]

    def codes(self, text: str) -> list[int]:
        """The labels in one cell of a multi-label file: names, a list of names, or a list of flags."""
        if (whole := self.code(text)) != MISSING:
            return [whole]
        inner = "" if text.strip() == "set()" else text.strip()
        quoted = (
            [match[2] for match in re.finditer(r"""(['"])(.*?)\1""", inner)] if QUOTED_LIST.fullmatch(inner) else []
        )
        pieces = quoted or [piece.strip(" \t'\"") for piece in re.split(r"[,;|]", inner.strip("[](){}"))]
        words = [
            word.strip("'\"")
            for piece in pieces
            for word in ([piece] if self.code(piece) != MISSING else piece.split())
        ]
        flags = [flag(word) for word in words] if len(words) == len(self.names) else [None]
        codes = [self.code(word) for word in words]
        if None not in flags and (MISSING in codes or len(set(codes)) < len(codes)):
            return [code for code, present in enumerate(flags) if present]
        return codes


def label_names(task: Task, labels: Any) -> list[Any]:
    """Coded labels as names: one for each item, or a list for each item of a multi-label task."""
    if task.multilabel:
        return [[name for name, present in zip(task.labels, row, strict=True) if present] for row in labels.tolist()]
    return [task.labels[code] if code != MISSING else "" for code in labels.tolist()]


def support(labels: Array, size: int) -> Array:
    """How many items have each of `size` labels."""
    return labels.sum(axis=0) if labels.ndim == 2 else np.bincount(labels, minlength=size)
