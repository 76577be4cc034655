"""The kind of task and its labels, from the cells of the label column."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from sharedtask.core import limits
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.organising.guessing.kinds import is_open, kind_recognising
from sharedtask.organising.guessing.questions import Choices, Question
from sharedtask.reading.cells import flag, fold, is_number, is_whole
from sharedtask.tasks.kinds.classification.lists import quoted_items, unbracketed


@dataclass(frozen=True)
class LabelSet:
    """With `vectors`, a cell holds a flag for each label in turn. `named_kind` is one that was given or recognised."""

    names: tuple[str, ...]
    several: bool
    vectors: bool = False
    named_kind: str = ""

    @property
    def kind(self) -> str:
        if self.named_kind:
            return self.named_kind
        if self.several:
            return "multilabel"
        return "binary" if len(self.names) == 2 else "multiclass"


def label_set(file: str, cells: Counter[str], choices: Choices) -> LabelSet:
    """`cells` counts the values of the label column."""
    if is_open(choices.kind):
        return LabelSet((), several=False, named_kind=choices.kind)
    length = _vector_length(cells) if choices.multilabel is not False else 0
    if length:
        return LabelSet(names_of_places(file, length, choices), several=True, vectors=True)
    if choices.labels:
        return _as_named(file, cells, choices)
    if recognised := kind_recognising(cells):
        if choices.wants_labels:
            raise refuse("its label column holds scores, not labels", "Apply a threshold first", file)
        return LabelSet((), several=False, named_kind=recognised)
    separator = next((mark for mark in "|;," if any(len(_pieces(cell, mark)) > 1 for cell in cells)), " ")
    several = _are_lists(file, cells, separator, choices) if choices.multilabel is None else choices.multilabel
    counts = cells
    if several:
        if separator == " " and not _are_words_of_lists(cells) and not any(map(_is_bracketed_list, cells)):
            separator = ","
        _refuse_names_with_commas(file, cells, separator)
        counts = Counter()
        for cell, times in cells.items():
            counts.update(dict.fromkeys(_pieces(cell, separator), times))
    return LabelSet(_names(file, counts, cells.total(), several), several)


def _as_named(file: str, cells: Counter[str], choices: Choices) -> LabelSet:
    named = set(map(fold, choices.labels))
    others = [cell for cell in cells if fold(cell) not in named]
    several = any(map(could_be_list, others)) if choices.multilabel is None else choices.multilabel
    if others and not several:
        remedy = "Name every label as the file spells it"
        raise SharedTaskError(Problem("has labels that --labels does not name", remedy, file, examples=others))
    return LabelSet(tuple(choices.labels), several)


def names_of_places(file: str, length: int, choices: Choices) -> tuple[str, ...]:
    """For flags that the file gives no names."""
    if not choices.labels:
        return tuple(f"label_{place}" for place in range(1, length + 1))
    if len(choices.labels) != length:
        raise refuse(f"has {length} flags for each item, and --labels names {len(choices.labels)}", file=file)
    return tuple(choices.labels)


def _vector_length(cells: Counter[str]) -> int:
    """The length of the vectors of flags that all the cells are, or 0. A bare 1,0 may be a decimal."""
    lengths = set()
    for cell in cells:
        items = quoted_items(cell) or re.findall(r"[^\s,;|]+", unbracketed(cell))
        fewest = 3 if unbracketed(cell) == cell else 2
        if len(items) < fewest or any(flag(item) is None for item in items):
            return 0
        lengths.add(len(items))
    return lengths.pop() if len(lengths) == 1 else 0


def _pieces(cell: str, separator: str) -> list[str]:
    """A cell's items. A separator inside brackets, as in "Other (misc, rare)", is part of a name."""
    quoted = quoted_items(cell)
    if quoted is not None:
        return [item.strip() for item in quoted]
    text = unbracketed(cell) if re.fullmatch(r"[\[{(][^\[\]{}()]*[\]})]|\[.*\]", cell) else cell
    pieces = re.findall(rf"(?:\([^()]*\)|\[[^\[\]]*\]|[^{separator}])+", text)
    return [piece.strip() for piece in pieces if piece.strip()]


def could_be_list(cell: str) -> bool:
    return bool(re.search(r"[,;|\[ ]", cell))


def _is_bracketed_list(cell: str) -> bool:
    return quoted_items(cell) is not None or cell == "[]" or bool(re.fullmatch(r"\[[\d\s,.-]+\]", cell))


def _are_words_of_lists(cells: Counter[str]) -> bool:
    """Whether every word of every cell is also a cell of its own, as with lists that are separated by spaces."""
    return all(word in cells for cell in cells for word in cell.split())


def _are_lists(file: str, cells: Counter[str], separator: str, choices: Choices) -> bool:
    verdict = _looks_like_lists(cells, separator)
    if verdict is not None:
        return verdict
    readings = ["a list of labels", "one label"]
    doubt = "a cell of its label column that has a comma or a space could be"
    return choices.pick(Question(file, doubt, readings, "Give --multilabel or --single-label")) == 0


def _looks_like_lists(cells: Counter[str], separator: str) -> bool | None:
    """None where both readings remain."""
    if all(map(_is_bracketed_list, cells)):
        return True
    cut = {cell: _pieces(cell, separator) for cell in cells}
    compound = {cell: each for cell, each in cut.items() if len(each) > 1}
    if not compound:
        return False
    if separator == " ":
        return None if _are_words_of_lists(cells) else False
    if all(map(is_number, compound)):
        return None  # Decimals, or pairs of numbered labels.
    pieces = {piece for each in compound.values() for piece in each}
    alone = pieces & {piece for cell in cells if cell not in compound for piece in cut[cell]}
    is_prose = separator == "," and not any(re.search(r",\S", cell) for cell in compound)
    if alone == pieces or (alone and not is_prose):
        return True
    places = defaultdict(set)
    for each in compound.values():
        for place, piece in enumerate(each):
            places[piece].add(place)
    if is_prose and not alone and all(len(found) == 1 for found in places.values()):
        return False  # Names such as "bad, mild" and "bad, very".
    return None


def _refuse_names_with_commas(file: str, cells: Counter[str], separator: str) -> None:
    """Two pieces that never occur apart, such as "Salt, pepper", may be one name."""
    if separator != ",":
        return
    lists = [_pieces(cell, separator) for cell in cells if quoted_items(cell) is None]
    uses = Counter(piece for each in lists for piece in each)
    for (first, second), times in Counter(pair for each in lists for pair in pairwise(each)).items():
        name = f"{first}, {second}"
        if uses[first] == uses[second] == times and not is_number(first) and any(name in cell for cell in cells):
            remedy = "Name every label with --labels, repeating the option for each"
            raise refuse(f"{name!r} could be one label or two", remedy, file)


def _names(file: str, counts: Counter[str], items: int, several: bool) -> tuple[str, ...]:
    """Each label in its commonest spelling, numbers first."""
    spellings: dict[str, str] = {}
    for name, _ in counts.most_common():
        spellings.setdefault(fold(name), fold(name) if is_whole(name) and "." in name else name)
    fewest = 1 if several else 2
    if not fewest <= len(spellings) <= min(limits.LABELS, max(20, items // 2)):
        cause = f"its label column has {len(spellings):,} distinct values"
        raise refuse(cause, "Check it, name another with --label-column, or list them with --labels", file)
    _refuse_near_twins(file, list(spellings.values()))

    def order(name: str) -> tuple[float, str]:
        return (int(fold(name)) if is_whole(name) else math.inf, name.casefold())

    return tuple(sorted(spellings.values(), key=order))


def _refuse_near_twins(file: str, names: list[str]) -> None:
    """A full stop, quote marks or another hyphen more likely make a slip than a label."""
    first: dict[str, str] = {}
    for name in names:
        core = re.sub(r"(?<=\w)[ _-]+(?=[^\W\d])", "", fold(name).strip("'\"*").rstrip(".,;"))
        if first.setdefault(core, name) != name:
            remedy = "Spell it one way, or keep both by naming every label with --labels"
            raise refuse(f"{first[core]!r} and {name!r} could be one label or two", remedy, file)
