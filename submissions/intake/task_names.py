"""Finding a subtask's name in the name of a file or folder, as people spell it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

TASK_WORD = r"(?:(?:sub[\W_]?)?task|track)"
CAMEL = r"(?-i:(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))"
START = rf"(?:(?<![^\W_])|{CAMEL})"
END = rf"(?:(?![^\W_])|{CAMEL}|(?<!\d)(?=\d))"
NUMBERED = re.compile(rf"{START}{TASK_WORD}[\W_]*(\d+[a-z]?|[a-z])(?![^\W_])", re.IGNORECASE)
"""A subtask that goes by its number or letter, whichever it is."""
SEPARATORS = " _-.,:()[]"


class Mention(NamedTuple):
    """`before` and `after` are the rest of the name."""

    task: str
    before: str
    after: str

    @property
    def rest(self) -> str:
        return "_".join(filter(None, [self.before.rstrip(SEPARATORS), self.after.lstrip(SEPARATORS)]))


def _pieces(name: str) -> list[str]:
    pieces = re.findall(r"\d+|[^\W\d_]+", name.casefold())
    return [TASK_WORD if re.fullmatch(TASK_WORD, piece) else re.escape(piece) for piece in pieces]


class TaskNames:
    """`Task 1` and `subtask1` spell task1. Beside review-b, `taskA` and a last `_A` spell review-a."""

    def __init__(self, names: Iterable[str]) -> None:
        pieces = {name: _pieces(name) for name in names if _pieces(name)}
        share_a_start = len(pieces) > 1 and len({tuple(each[:-1]) for each in pieces.values()}) == 1
        self._patterns = {}
        for name, own in pieces.items():
            spellings = [rf"(?:{TASK_WORD}[\W_]*)?" + r"[\W_]*".join(own)]
            fields = [r"[\W_]*".join(_pieces(field)) for field in name.split("-")]
            if len(fields) == 2:
                spellings.append(r"[\W_]+".join(reversed(fields)))
            if share_a_start:
                spellings.append(rf"{TASK_WORD}[\W_]*{own[-1]}")
            if share_a_start and not own[-1].isdecimal():  # A bare number is a run's.
                spellings.append(rf"{own[-1]}$")
            self._patterns[name] = re.compile(rf"{START}(?:{'|'.join(spellings)}){END}", re.IGNORECASE)

    def _matches(self, name: str) -> Iterator[tuple[str, re.Match[str]]]:
        for task, pattern in self._patterns.items():
            for match in pattern.finditer(name):
                yield task, match

    def all_in(self, name: str) -> list[Mention]:
        """Each mention that is not inside a longer one."""
        matches = list(self._matches(name))
        spans = {match.span() for _, match in matches}
        mentions = []
        for task, match in matches:
            if not any(start <= match.start() and match.end() <= end for start, end in spans - {match.span()}):
                mentions.append(Mention(task, name[: match.start()], name[match.end() :]))
        return mentions

    def one_in(self, name: str) -> Mention | None:
        """The mention, if all are of one task. In "Universidad de Chile_en", a word between spaces gives way."""
        mentions = self.all_in(name)
        if len({mention.task for mention in mentions}) > 1:
            mentions = [each for each in mentions if not each.before.endswith(" ") and not each.after.startswith(" ")]
        return mentions[-1] if len({mention.task for mention in mentions}) == 1 else None

    def another_in(self, name: str) -> str:
        """Where the tasks go by numbers or letters, the words by which a name gives one that is none of them."""
        ours = [NUMBERED.search(task) for task in self._patterns]
        theirs = NUMBERED.search(name)
        if theirs and all(ours) and not any(match and match[1].casefold() == theirs[1].casefold() for match in ours):
            return theirs[0]
        return ""

    def spelled_by(self, name: str) -> str:
        """The task that the whole name spells, or ""."""
        mention = self.one_in(name)
        return mention.task if mention and not mention.rest.strip(SEPARATORS) else ""
