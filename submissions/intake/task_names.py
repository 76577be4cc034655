"""Finding a subtask's name in the name of a file or folder, as people spell it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sharedtask.submissions.intake.languages import CODE_OF_NAME, NAME_OF_CODE
from sharedtask.tasks.task import Task

TASK_WORD = r"(?:(?:sub[\W_]?)?task|track)"
CAMEL = r"(?-i:(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))"
START = rf"(?:(?<![^\W_])|{CAMEL})"
END = rf"(?:(?![^\W_])|{CAMEL}|(?<!\d)(?=\d))"
NUMBERED = re.compile(rf"{START}{TASK_WORD}[\W_]*(\d+[a-z]?|[a-z])(?![^\W_])", re.IGNORECASE)
"""A subtask that goes by its number or letter, whichever it is."""
LETTER = r"(?:[^\W\d_]|[^\w\s\x00-\x7f])"
"""With the vowel signs of Indic scripts, which are no letters to a regular expression."""
SEPARATORS = " _-.,:()[]"


class Mention(NamedTuple):
    """A task in a name. `before` and `after` are the rest of the name."""

    task: str
    before: str
    after: str
    spelled: str = ""

    @property
    def is_slight(self) -> bool:
        """Whether it is a bare letter or number, which may as well tell a team or a run from another."""
        return len(self.spelled) < 2 or self.spelled.isdecimal()

    @property
    def rest(self) -> str:
        """The name without the task."""
        sides = [self.before.rstrip(SEPARATORS), self.after.lstrip(SEPARATORS)]
        return "_".join(side for side in sides if side)

    @property
    def is_beside_a_space(self) -> bool:
        """Whether the task could be just a word of a longer name."""
        return self.before.endswith(" ") or self.after.startswith(" ")


def _pieces(name: str) -> list[str]:
    """A pattern for each number and word of a name. Task, subtask and track stand for each other."""
    patterns = []
    for piece in re.findall(rf"\d+|{LETTER}+", name.casefold()):
        if re.fullmatch(TASK_WORD, piece):
            patterns.append(TASK_WORD)
        else:
            patterns.append(re.escape(piece))
    return patterns


def _pattern(name: str, *, last_piece_tells: bool) -> re.Pattern[str]:
    """Every spelling of a task's name. With `last_piece_tells`, the tasks differ in nothing else."""
    pieces = _pieces(name)
    spellings = [rf"(?:{TASK_WORD}[\W_]*)?" + r"[\W_]*".join(pieces)]
    fields = [r"[\W_]*".join(_pieces(field)) for field in name.split("-")]
    if len(fields) == 2:  # As en_task1 is for task1-en.
        spellings.append(r"[\W_]+".join(reversed(fields)))
    if last_piece_tells:
        last = pieces[-1]
        spellings.append(rf"{TASK_WORD}[\W_]*{last}")
        if not last.isdecimal():  # A bare number is a run's.
            spellings.append(rf"{last}$")
    any_spelling = "|".join(spellings)
    return re.compile(rf"{START}(?:{any_spelling}){END}", re.IGNORECASE)


def _is_inside(inner: re.Match[str], outer: re.Match[str]) -> bool:
    if inner.span() == outer.span():
        return False
    return outer.start() <= inner.start() and inner.end() <= outer.end()


def _are_of_one_task(mentions: list[Mention]) -> bool:
    return len({mention.task for mention in mentions}) == 1


def _shared_names(names: Sequence[str]) -> dict[str, list[str]]:
    """The pieces of the names that tell some tasks from the others, each with its tasks: en for en-a and en-b."""
    tasks_of = defaultdict(list)
    for name in names:
        for field in dict.fromkeys(re.findall(rf"(?:\d|{LETTER})+", name.casefold())):
            field = re.sub(rf"^{TASK_WORD}(?=\d|[a-z]?$)", "", field)
            if field.isdecimal():  # A bare number is a run's.
                field = f"task{field}"
            for spelling in filter(None, [field, NAME_OF_CODE.get(field), CODE_OF_NAME.get(field)]):
                tasks_of[spelling].append(name)
    taken = [_pieces(name) for name in names]
    return {
        field: tasks for field, tasks in tasks_of.items() if len(tasks) < len(names) and _pieces(field) not in taken
    }


class TaskNames:
    """`Task 1` and `subtask1` spell task1. Beside review-b, `taskA` and a last `_A` spell review-a.

    With `shared`, a piece of the names such as a language is found too, and stands for all the tasks that have it.
    """

    def __init__(self, names: Iterable[str], *, shared: bool = False) -> None:
        self.names = list(names)
        self._tasks_of = {name: [name] for name in self.names}
        if shared:
            self._tasks_of |= _shared_names(self.names)
        pieces = {name: _pieces(name) for name in self._tasks_of if _pieces(name)}
        starts = {tuple(own[:-1]) for own in pieces.values()}
        share_a_start = len(pieces) > 1 and len(starts) == 1 and not shared
        self._patterns = {name: _pattern(name, last_piece_tells=share_a_start) for name in pieces}

    @classmethod
    def of(cls, tasks: Sequence[Task]) -> "TaskNames":
        """The names of these tasks, and in a competition the pieces that they share."""
        return cls((task.name for task in tasks), shared=all(task.competition for task in tasks))

    def tasks_of(self, mentioned: str) -> list[str]:
        """The tasks that a mention's `task` stands for."""
        return self._tasks_of.get(mentioned, [])

    def _matches(self, name: str) -> Iterator[tuple[str, re.Match[str]]]:
        for task, pattern in self._patterns.items():
            for match in pattern.finditer(name):
                yield task, match

    def all_in(self, name: str) -> list[Mention]:
        """Each mention that is not inside a longer one."""
        matches = list(self._matches(name))
        mentions = []
        for task, match in matches:
            if not any(_is_inside(match, other) for _, other in matches):
                mentions.append(Mention(task, name[: match.start()], name[match.end() :], match[0]))
        return mentions

    def one_in(self, name: str) -> Mention | None:
        """The mention, if all are of one task. In "Universidad de Chile_en", a word between spaces gives way."""
        mentions = self.all_in(name)
        if not _are_of_one_task(mentions):
            mentions = [mention for mention in mentions if not mention.is_beside_a_space]
        if _are_of_one_task(mentions):
            return mentions[-1]
        return None

    def another_in(self, name: str) -> str:
        """Where the tasks go by numbers or letters, the words by which a name gives one that is none of them."""
        theirs = NUMBERED.search(name)
        if theirs is None:
            return ""
        for task in self._patterns:
            ours = NUMBERED.search(task)
            if ours is None or ours[1].casefold() == theirs[1].casefold():
                return ""
        return theirs[0]

    def spelled_by(self, name: str) -> str:
        """The task that the whole name spells, or ""."""
        mention = self.one_in(name)
        if mention is None or mention.rest.strip(SEPARATORS):
            return ""
        return mention.task
